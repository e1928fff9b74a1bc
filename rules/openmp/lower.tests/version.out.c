#undef _OPENMP
#define _OPENMP 201511
#ifdef _OPENMP
const char *build = "parallel";
#endif
