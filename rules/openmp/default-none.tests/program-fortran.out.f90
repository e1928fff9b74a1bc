program main
  implicit none
  integer, parameter :: n = 100
  integer :: a(n, n), b(n), i, j, k, total, mine, base
  common /own/ mine
  !$omp threadprivate(/own/)
  total = 0
  base = 7
  !$omp parallel do reduction(+: total) default(none) shared(a, base) private(i)
  do j = 1, n
    do i = 1, n
      mine = i * j
      a(i, j) = mine + base
      total = total + mine
    end do
  end do
  !$omp parallel shared(b) default(none) private(k) firstprivate(base)
  !$omp single
  do k = 1, n
    !$omp task default(none) shared(b) firstprivate(k, base)
    b(k) = k + base
    !$omp end task
  end do
  !$omp end single
  !$omp end parallel
  print *, total, sum(a), sum(b)
end program
