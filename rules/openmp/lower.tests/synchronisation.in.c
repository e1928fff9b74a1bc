struct tally { unsigned hits : 12; };
int next(void);

void count(struct tally *tallies, double *total, int seed) {
#pragma omp single firstprivate(seed) nowait
    *total = seed++;
#pragma omp barrier
#pragma omp critical
    *total *= 2;
#pragma omp critical(tallies)
    {
        tallies[0].hits = 0; // Starts again.
    }
    if (seed)
#pragma omp atomic
        tallies[next()].hits++;
    else
#pragma omp atomic update
        *total = next() - *total;
}
