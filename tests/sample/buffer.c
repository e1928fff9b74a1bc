#include <stdlib.h>
#include <strings.h>

#include "buffer.h"

int buffer_append(struct buffer *buffer, const char *bytes, size_t size) {
    char *grown = realloc(buffer->bytes, buffer->size + size);
    if (!grown)
        return -1;
    bcopy(bytes, grown + buffer->size /* the old end */, size);
    buffer->bytes = grown;
    buffer->size += size;
    return 0;
}

void buffer_release(struct buffer *buffer) {
    if (buffer->bytes != NULL)
        free(buffer->bytes);
    bzero(buffer, sizeof *buffer);
}
