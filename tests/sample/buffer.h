#ifndef BUFFER_H
#define BUFFER_H

#include <stddef.h>

struct buffer {
    char *bytes;
    size_t size;
};

int buffer_append(struct buffer *buffer, const char *bytes, size_t size);
void buffer_release(struct buffer *buffer);

#endif
