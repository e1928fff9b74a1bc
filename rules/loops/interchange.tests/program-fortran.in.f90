subroutine run(n, m, a, b)
  implicit none
  integer :: n, m, a(14, 14), b(14, 14), i, j, t
  !$rw interchange
  do i = 1, n
    do j = m, 1, -1
      t = i * j ! set in each round
      a(i, j) = mod(a(i, j) + t + b(j, i), 1009)
    end do
  end do
  !$rw interchange
  do 10 i = 2, n
    do 10 j = 2, m
10    b(i, j) = mod(b(i - 1, j) + b(i, j - 1) + a(i, j), 1009)
end subroutine

program main
  integer :: a(14, 14) = 1, b(14, 14) = 2
  do n = 0, 13
    call run(n, 13 - n / 2, a, b)
    print *, a, b
  end do
end program
