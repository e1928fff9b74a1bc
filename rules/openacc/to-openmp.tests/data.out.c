// Each data clause of OpenACC 3.3, section 2.7, and the map type of OpenMP 5.2, section 5.8.3, that moves the same data.
void library(double *, double *);

void clauses(int n, double *a, double *b, double *c, double *d, double *e) {
  double table[8];
  // copy: in at entry and out at exit. copyin: only in. copyout: only out. create and present: neither.
  #pragma omp target data map(tofrom: a[0:n]) map(to: b[:n]) map(from: c[0:n]) \
                   map(alloc: d[0:n]) map(alloc: e[0:n]) if(n > 100)
  {
    // host and self copy from the device, and device copies to it.
    #pragma omp target update from(a[0:1]) from(c[0:1]) to(b[0:1])
    #pragma omp target data use_device_ptr(a) use_device_addr(table)
    library(a, table);
  }
  #pragma omp target data map(tofrom: a[0:n]) map(to: b[0:n]) map(from: c[0:n]) map(alloc: d[0:n])
  library(a, b);

  // delete takes one reference away, which OpenMP calls release. With finalize it takes all.
  #pragma omp target enter data map(to: a[0:n]) map(alloc: b[0:n], c[0:n])
  #pragma omp target exit data map(from: a[0:n]) map(release: b[0:n])
  #pragma omp target exit data map(delete: c[0:n])
}

// A scalar is firstprivate in `parallel`, unless a data region around holds it. In `kernels` it is copied both ways.
int scalars(int held, int own, double *device) {
  #pragma omp target data map(tofrom: held)
  {
    #pragma omp target is_device_ptr(device) map(tofrom: held)
    held = own + device[0];
  }
  #pragma omp target defaultmap(tofrom: scalar)
  own = held;
  return own;
}
