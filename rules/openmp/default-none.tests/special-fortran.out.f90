function special(n, a)
  use omp_lib
  real :: a(*)
  integer(omp_event_handle_kind) :: event
  namelist /report/ n
  twice(x) = x * n
  !$omp task detach(event) default(none) shared(a) firstprivate(n)
  a(n) = omp_get_thread_num()
  !$omp end task
  !$omp parallel default(none) shared(special, a, n)
  special = sum([(a(i), i = 1, n)])
  !$omp end parallel
  !$omp parallel
  a(1) = twice(1.0)
  !$omp end parallel
  !$omp parallel
  write (*, report)
  !$omp end parallel
end function
