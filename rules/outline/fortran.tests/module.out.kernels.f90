subroutine add_up(total, a)
  use grid
  use iso_fortran_env, only: real64
  implicit none
  real(real64) :: a(:)
  real(real64) :: total
  total = sum(a)
end subroutine add_up
