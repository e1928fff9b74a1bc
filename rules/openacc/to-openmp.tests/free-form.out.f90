module kernels
contains
  real function weight(i)
    implicit none
    !$omp declare target
    integer, intent(in) :: i
    weight = 1.0 / i
  end function

  subroutine step(n, a, b, c, total, next)
    integer :: n, i, next, slot
    real :: a(n), b(n), c(n), total, t
    !$omp target data map(tofrom: a, next) map(to: b) & ! read only
    !$omp&     map(alloc: c)
    !$omp target teams distribute parallel do firstprivate(t) reduction(+:total)
    do i = 1, n
      t = weight(i) * b(i)
      total = total + t
    end do
    !$omp target teams map(tofrom: next)
    !$omp distribute parallel do private(slot)
    do i = 1, n
      !$omp atomic capture
      slot = next
      next = next + 1
      !$omp end atomic
      c(slot) = a(i)
    end do
    !$omp end target teams
    !$omp target update from(c(1:10))
    !$omp end target data
  end subroutine
end module
