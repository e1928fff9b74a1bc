double square(double x);
#pragma acc routine(square) seq
