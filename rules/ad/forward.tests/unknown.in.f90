!$rw differentiate(in: x, out: y)
subroutine blind(x, y)
  use missing
  real :: x, y
  y = table(1)*x
end subroutine
