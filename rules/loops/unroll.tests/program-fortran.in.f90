module seen
  integer :: total = 0
contains
  subroutine see(value)
    integer, intent(in) :: value
    total = mod(total * 31, 1000003) + value
  end subroutine
end module

subroutine run(n, step)
  use seen
  integer :: n, step, i, m
  m = n
  !$rw unroll(4)
  do i = 1, m
    call see(2 * i) ! twice
  end do
  call see(i)

  !$rw unroll(3)
  do 10 i = m, 1, -2
    call see(i)
10 continue
  call see(i)

  ! The body changes both bounds, and the loop does not notice.
  !$rw unroll(2)
  do i = 0, m, step
    m = m - 1
    step = step + 1
    call see(i + m)
  end do
  call see(i)
end subroutine

program main
  use seen
  do n = 0, 11
    k = 1 + mod(n, 3)
    call run(n, k)
    print *, total
  end do
end program
