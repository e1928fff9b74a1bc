static int call_count;
