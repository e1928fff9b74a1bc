subroutine run(n, m, a, b)
  implicit none
  integer :: n, m, a(14, 14), b(14, 14), i, j, t
  do j = m, 1, -1
    do i = 1, n
      t = i * j ! set in each round
      a(i, j) = mod(a(i, j) + t + b(j, i), 1009)
    end do
  end do
  do j = 2, m
    do i = 2, n
      b(i, j) = mod(b(i - 1, j) + b(i, j - 1) + a(i, j), 1009)
    end do
  end do
end subroutine

program main
  integer :: a(14, 14) = 1, b(14, 14) = 2
  do n = 0, 13
    call run(n, 13 - n / 2, a, b)
    print *, a, b
  end do
end program
