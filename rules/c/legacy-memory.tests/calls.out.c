#include <strings.h>
#include <string.h>

int update(struct frame *frame, const char *bytes, int size) {
    if (memcmp(frame->bytes, bytes, size) == 0)
        return 0;
    memset(frame, 0, sizeof *frame);
    memmove(frame->bytes, bytes /* from */, size);
    return 1;
}
