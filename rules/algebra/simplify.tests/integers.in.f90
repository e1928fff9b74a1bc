subroutine f(n, m)
  integer :: n, m
  m = 2**10 + (1 + 2) * 4 - 7 / 2
  m = (n + 0) * 1 + n * 0
  m = 1 + n + 2 - 5
end subroutine
