module grid
  implicit none
  real :: spacing = 0.5
contains
  subroutine smooth(a, total)
    use iso_fortran_env, only: real64
    integer, parameter :: width = 2
    real(real64), intent(inout) :: a(:)
    real(real64), intent(out) :: total
    real :: weights(width) = 1, unused
    integer :: i
    !$rw outline
    do i = 1, size(a)
      if (a(i) < 0) cycle ! a hole
      a(i) = a(i) * spacing * weights(1)
    end do
    !$rw end outline
    !$rw outline file(kernels) name(add_up)
    total = sum(a)
    !$rw end outline
  end subroutine
end module
