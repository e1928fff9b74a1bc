void kept(size_t size, char *buffer, char *spare) {
    buffer = malloc(size);
    memset(buffer, 0, size - 1);
    buffer = malloc(next());
    memset(buffer, 0, next());
    buffer = malloc(size);
    if (!buffer) buffer = spare;
    memset(buffer, 0, size);
    buffer = malloc(buffer[0]);
    memset(buffer, 0, buffer[0]);
}
