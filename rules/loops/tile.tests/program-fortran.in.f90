subroutine run(n, m, a, b)
  implicit none
  integer :: n, m, a(14, 14), b(14, 14), i, j, t
  !$rw tile(4, 3)
  do j = 1, m, 2
    do i = 1, n
      a(i, j) = mod(a(i, j) + b(j, i) + i * j, 1009) ! transposed
    end do
  end do
  !$rw tile(5, 2)
  do 10 i = 2, n
    do 10 j = 2, m
      b(i, j) = mod(b(i - 1, j) + b(i, j - 1) + a(i, j), 1009)
10 continue
end subroutine

program main
  integer :: a(14, 14) = 1, b(14, 14) = 2
  do n = 0, 13
    call run(n, 13 - n / 2, a, b)
    print *, a, b
  end do
end program
