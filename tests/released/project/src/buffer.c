#include <buffer.h>

void reset(char *copy) {
    clear(shared_buffer);
    bzero(copy, 8); // rwc: ignore bzero
    bzero(copy, 16);
    bcopy(shared_buffer, copy, 8);
}
