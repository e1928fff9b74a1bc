#ifdef _OPENMP
const char *build = "parallel";
#endif
