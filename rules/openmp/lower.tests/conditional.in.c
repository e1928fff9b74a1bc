void count(int *threads) {
#ifdef _OPENMP
    #pragma omp parallel
#endif /* _OPENMP */
    {
#if !defined(_OPENMP)
        *threads = 1;
#else
        #pragma omp atomic
        ++*threads;
#endif
#if _OPENMP >= 200805
        #pragma omp taskwait
#else
        /* There are no tasks. */
#endif
    }
}
