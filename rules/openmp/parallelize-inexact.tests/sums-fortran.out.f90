subroutine totals(n, v, product, phase)
  real :: v(n), product
  complex :: phase
  !$omp parallel do reduction(*: product)
  do i = 1, n
    product = product * v(i)
  end do
  !$omp parallel do reduction(+: phase)
  do i = 1, n
    phase = phase + v(i)
  end do
end subroutine
