subroutine run(n)
  integer :: n
  n = 5 &
!$  + 12 &
    + 2
!$ n = 5&
!$12 &
!$ + 2
end subroutine
