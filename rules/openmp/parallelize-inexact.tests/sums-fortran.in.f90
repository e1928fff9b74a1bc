subroutine totals(n, v, product, phase)
  real :: v(n), product
  complex :: phase
  do i = 1, n
    product = product * v(i)
  end do
  do i = 1, n
    phase = phase + v(i)
  end do
end subroutine
