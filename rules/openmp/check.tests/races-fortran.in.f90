subroutine races(n, v, total)
  real :: v(n)
  !$omp parallel do
  do i = 1, n
    do j = 1, i
      t = v(j)
      total = total + t
    end do
  end do
  !$omp parallel do default(private) shared(v) reduction(+: total)
  do i = 1, n
    t = v(i)
    v(i) = 0
    total = total + t
  end do
  !$omp single schedule(static)
  v = 0
  !$omp end single
  !$omp end parallel
  !$omp barier
end subroutine

subroutine reduces
  type total
    real :: x
  end type
  !$omp declare reduction(+ : total : omp_out%x = omp_out%x + omp_in%x)
end subroutine
