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

subroutine foreign_tangent(x, x_d, y, y_d)
  use kinds, only: dp
  implicit none
  real(dp) :: x, y
  real(dp) :: x_d, y_d
#ifdef SQUARE
  y_d = x_d*x + x*x_d
  y = x*x
#else
  y_d = x_d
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

subroutine converted_tangent(x, x_d, y, y_d)
  use iso_fortran_env
  implicit none
  real(real32) :: x
  real(real32) :: x_d
  real(real64) :: y
  real(real64) :: y_d
  y_d = real(x_d, real64)
  y = real(x, real64) + int(x)
end subroutine
