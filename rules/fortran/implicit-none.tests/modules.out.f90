module counters
  implicit none
  integer :: limit
  parameter (limit = 10)
  real :: total
contains
  subroutine add(x)
    real :: x
    total = total + x*limit
  end subroutine
  subroutine reset
    total = 0
  end subroutine
end module

program main
  use counters, only: add, most => limit
  implicit none
  integer :: i
  do i = 1, most
    call step
  end do
contains
  subroutine step
    real :: y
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
