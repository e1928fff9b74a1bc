! The value of dp is not needed.
!$rw differentiate(in: x, out: y)
subroutine foreign(x, y)
  use kinds, only: dp
  implicit none
  real(dp) :: x, y
#ifdef SQUARE
  y = x*x
#else
  y = x
#endif
end subroutine

!$rw differentiate(in: x, out: y)
subroutine converted(x, y)
  use iso_fortran_env
  implicit none
  real(real32) :: x
  real(real64) :: y
  y = real(x, real64) + int(x)
end subroutine
