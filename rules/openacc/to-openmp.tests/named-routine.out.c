double square(double x);
#pragma omp declare target(square)
