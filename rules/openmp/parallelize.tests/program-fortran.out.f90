subroutine fill(n, a, total, largest)
  integer :: n, a(n, n), total, largest
  !$omp parallel do private(i, k)
  do j = 1, n
    do i = 1, n
      k = i * j
      a(i, j) = mod(k * k, 97)
    end do
  end do
  do j = 2, n
    !$omp parallel do
    do i = 1, n
      a(i, j) = a(i, j) + a(i, j - 1)
    end do
  end do
  !$omp parallel do private(i) reduction(+: total) reduction(max: largest)
  do 20 j = 1, n
    do 10 i = 1, n
      if (a(i, j) < 50) go to 10
      total = total + a(i, j)
      largest = max(largest, a(i, j))
10  continue
20 continue
end subroutine

program main
  integer :: a(200, 200), total = 0, largest = 0
  call fill(200, a, total, largest)
  print *, total, largest, sum(a)
end program
