subroutine t(a, b)
  integer :: a(3), b(2, 2)
  a = (/ 1, 2, 3 /)
  b = reshape((/1, 2, & ! the first column
                3, 4/), (/ (2, i = 1, 2) /))
  a = [ 4, 5, 6 ]
  print '(/)', (/ integer :: /)
end subroutine t
