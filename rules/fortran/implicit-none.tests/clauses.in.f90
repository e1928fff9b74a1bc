subroutine spare(v)
  real :: v(9)
  common /shared/ total
  !$omp parallel do private(unused) shared(/shared/)
  do i = 1, 9
    v(i) = total
  end do
end subroutine
