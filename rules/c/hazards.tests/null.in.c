void never(void) { assert(0 == "reached"); }
