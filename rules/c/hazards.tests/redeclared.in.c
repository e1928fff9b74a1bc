static int gets(struct stream *stream) { return stream->next++; }

int read_two(struct stream *stream, void (*memset)(void *, int, int)) {
    memset(stream, 4, 0);
    return gets(stream) + 1;
}
