subroutine run(n, m, a, b)
  implicit none
  integer :: n, m, a(14, 14), b(14, 14), i, j, t
  !$rw fuse
  do i = n, 1, -1
    t = i * m
    a(i, 1) = mod(a(i, 1) + t, 1009) ! first
  end do
  do 10 j = n, 1, -1
    t = a(j + 1, 1)
    b(j, 1) = mod(b(j, 1) + t + a(j, 1), 1009) ! second
10 continue
  b(14, 14) = j
end subroutine

program main
  integer :: a(14, 14) = 1, b(14, 14) = 2
  do n = 0, 13
    call run(n, 13 - n / 2, a, b)
    print *, a, b
  end do
end program
