subroutine f(n, m)
  integer :: n, m
  m = 1033
  m = n
  m = n - 2
end subroutine
