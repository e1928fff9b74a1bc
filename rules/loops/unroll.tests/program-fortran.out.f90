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
  do i = 1, m / 4 * 4, 4
    call see(2 * i)
    call see(2 * (i + 1))
    call see(2 * (i + 2))
    call see(2 * (i + 3))
  end do
  do i = i, m
    call see(2 * i) ! twice
  end do
  call see(i)

  do i = m, 5, -6
    call see(i)
    call see(i - 2)
    call see(i - 4)
  end do
  do i = i, 1, -2
    call see(i)
  end do
  call see(i)

  ! The body changes both bounds, and the loop does not notice.
  associate (i_last => (m), i_step => (step))
    i = 0
    if (abs(i_last / 2) < huge(i_last) / 4 .and. abs(i_step / 2) < huge(i_step) / 8) then
      do i = i, i_last - i_step, 2 * i_step
        m = m - 1
        step = step + 1
        call see(i + m)
        m = m - 1
        step = step + 1
        call see(i + i_step + m)
      end do
    end if
    do i = i, i_last, i_step
      m = m - 1
      step = step + 1
      call see(i + m)
    end do
  end associate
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
