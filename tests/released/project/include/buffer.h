extern char shared_buffer[64];
