subroutine spare(v)
  implicit none
  real :: total
  real :: unused
  integer :: i
  real :: v(9)
  common /shared/ total
  !$omp parallel do private(unused) shared(/shared/)
  do i = 1, 9
    v(i) = total
  end do
end subroutine
