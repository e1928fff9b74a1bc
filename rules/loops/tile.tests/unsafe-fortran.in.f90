subroutine unsafe(n, a)
  real :: a(n, n)
  !$rw tile(8, 8)
  do i = 2, n
    do j = 1, n - 1
      a(i, j) = a(i - 1, j + 1)
    end do
  end do
  !$rw tile(8, 8)
  do i = 1, n
    do j = 1, n
      print *, a(i, j)
    end do
  end do
  !$rw tile(8)
  do i = n, 1, -1
    a(i, i) = 0
  end do
  !$rw tile(8, 8)
  do i = 1, n
    a(i, i) = 0
  end do
  !$rw tile(8) independent
  do i = 1, n
    n = n - 1
  end do
end subroutine
