// Each data clause of OpenACC 3.3, section 2.7, and the map type of OpenMP 5.2, section 5.8.3, that moves the same data.
void library(double *, double *);

void clauses(int n, double *a, double *b, double *c, double *d, double *e) {
  double table[8];
  // copy: in at entry and out at exit. copyin: only in. copyout: only out. create and present: neither.
  #pragma acc data copy(a[0:n]) copyin(readonly: b[:n]) copyout(c[0:n]) \
                   create(d[0:n]) present(e[0:n]) if(n > 100)
  {
    // host and self copy from the device, and device copies to it.
    #pragma acc update host(a[0:1]) self(c[0:1]) device(b[0:1]) if_present async(1)
    #pragma acc wait(1)
    #pragma acc host_data use_device(a, table)
    library(a, table);
  }
  #pragma acc data pcopy(a[0:n]) pcopyin(b[0:n]) present_or_copyout(c[0:n]) pcreate(d[0:n])
  library(a, b);

  // delete takes one reference away, which OpenMP calls release. With finalize it takes all.
  #pragma acc enter data copyin(a[0:n]) create(b[0:n], c[0:n])
  #pragma acc exit data copyout(a[0:n]) delete(b[0:n])
  #pragma acc exit data delete(c[0:n]) finalize
}

// A scalar is firstprivate in `parallel`, unless a data region around holds it. In `kernels` it is copied both ways.
int scalars(int held, int own, double *device) {
  #pragma acc data copy(held)
  {
    #pragma acc parallel deviceptr(device)
    held = own + device[0];
  }
  #pragma acc kernels
  own = held;
  return own;
}
