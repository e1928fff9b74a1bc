subroutine dependent(n, a, p, last)
  real :: a(n), b(9), c(9), work(3), mine
  real, pointer :: p(:)
  equivalence (b(2), c(1))
  common /own/ mine
  !$omp threadprivate(/own/)
  do i = 2, n
    a(i) = a(i - 1)
  end do
  do i = 1, n
    a(i) = sum(a)
  end do
  do i = 1, n
    p(i) = 0
  end do
  do i = 1, 8
    b(i) = c(i)
  end do
  do i = 1, n
    work = a(i)
    a(i) = work(2)
  end do
  do i = 1, n
    a(i) = f(i)
  end do
  do i = 1, n
    print *, a(i)
  end do
  do i = 1, n
    if (a(i) < 0) go to 10
  end do
10 do i = 1, n
    last = i
  end do
  do i = 1, n
    a(i) = mine
  end do
  do i = 1, n
    if (a(i) < 0) go to 20
    t = a(i)
20  a(i) = t
  end do
  do i = 1, n
    a(i) = 0
  end do
  call report(i)
end subroutine

pure subroutine clear(n, a)
  integer, intent(in) :: n
  real, intent(out) :: a(n)
  do i = 1, n
    a(i) = 0
  end do
end subroutine
