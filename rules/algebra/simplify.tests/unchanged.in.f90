subroutine f(n, v, w, x)
  integer :: n, v(3)
  integer, dimension(3) :: w
  real :: x
  call modify(n + 0)
  print *, v * 0, w - w, x + 0, x * 1.0, 1 / 0, 2**31
end subroutine
