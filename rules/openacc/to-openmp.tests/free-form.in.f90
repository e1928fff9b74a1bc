module kernels
contains
  real function weight(i)
    !$acc routine seq
    implicit none
    integer, intent(in) :: i
    weight = 1.0 / i
  end function

  subroutine step(n, a, b, c, total, next)
    integer :: n, i, next, slot
    real :: a(n), b(n), c(n), total, t
    !$acc data copy(a, next) copyin(b) & ! read only
    !$acc&     create(c)
    !$acc parallel loop reduction(+:total)
    do i = 1, n
      t = weight(i) * b(i)
      total = total + t
    end do
    !$acc end parallel loop
    !$acc parallel
    !$acc loop gang vector private(slot)
    do i = 1, n
      !$acc atomic capture
      slot = next
      next = next + 1
      !$acc end atomic
      c(slot) = a(i)
    end do
    !$acc end parallel
    !$acc update self(c(1:10))
    !$acc end data
  end subroutine
end module
