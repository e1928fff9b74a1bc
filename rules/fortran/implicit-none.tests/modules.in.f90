module counters
  parameter (limit = 10)
  real :: total
contains
  subroutine add(x)
    total = total + x*limit
  end subroutine
  subroutine reset
    total = 0
  end subroutine
end module

program main
  use counters, only: add, most => limit
  do i = 1, most
    call step
  end do
contains
  subroutine step
    y = i
    call add(y)
  end subroutine
end program

subroutine unknown(n)
  use elsewhere
  n = m
end subroutine

subroutine done(n)
  implicit none
  integer :: n
end subroutine
