#include <stdio.h>
#include <string.h>

#include "buffer.h"

/* Prints its arguments as one word. */
int main(int count, char **arguments) {
    struct buffer word = {0};
    for (int i = 1; i < count; i++)
        if (buffer_append(&word, arguments[i], strlen(arguments[i])) != 0)
            return 1;
    printf("%.*s\n", (int)word.size, word.size ? word.bytes : "");
    buffer_release(&word);
    return 0;
}
