#include <strings.h>

int update(struct frame *frame, const char *bytes, int size) {
    if (bcmp(frame->bytes, bytes, size) == 0)
        return 0;
    bzero(frame, sizeof *frame);
    bcopy(bytes /* from */, frame->bytes, size);
    return 1;
}
