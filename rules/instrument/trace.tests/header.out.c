#include "require.h"

void rwc_trace_enter(const char *routine);
void rwc_trace_exit(const char *routine);

int halve(int n) {
    rwc_trace_enter(__func__);
    REQUIRE(n % 2 == 0);
    {
        int rwc_result = n / 2;
        rwc_trace_exit(__func__);
        return rwc_result;
    }
}
