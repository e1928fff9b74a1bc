#include "state.h"

void after_header_part(int *call_count_ref) {
    (*call_count_ref)++;
}
