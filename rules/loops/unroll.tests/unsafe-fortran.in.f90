subroutine unsafe(n, v)
  integer :: n, v(n), i, j, k
  common /state/ k
  !$rw unroll(2)
  do i = 1, n
    if (v(i) > 0) cycle
    v(i) = 1
  end do
  !$rw unroll(2)
  do i = 1, n
    if (v(i) > 0) exit
  end do
  !$rw unroll(2)
  do i = 1, n
    if (v(i) > 0) go to 10
    v(i) = i
10  j = i
  end do
  !$rw unroll(2)
  do k = 1, n
    call work
  end do
end subroutine
