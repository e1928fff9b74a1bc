pure real(8) function sum_squares(n)
  integer, intent(in) :: n
  sum_squares = 0
  do i = 1, n
    !$rw outline
    sum_squares = sum_squares + i**2
    !$rw end outline
  end do
end function

subroutine accepted
  interface assignment(=)
    subroutine count_characters(count, text)
      integer, intent(out) :: count
      character(*), intent(in) :: text
    end subroutine
  end interface
  external greet
  procedure(), pointer :: action => null()
  common /state/ first
  common /state/ second
  namelist /group/ number
  first = 1
  action => greet
  !$rw outline
  second = 2
  number = 'four'
  call action()
  print *, number
  !$rw end outline
  print *, first, second
end subroutine

subroutine rejected
  real :: pair(2)
  equivalence (pair(2), last)
  namelist /group/ number
  number = 1
  !$rw outline
  pair = 0
  !$rw end outline
  !$rw outline
  write (*, group)
  !$rw end outline
  associate (other => pair(1))
    !$rw outline
    other = 1
    !$rw end outline
  end associate
  do concurrent (i = 1:2)
    !$rw outline
    pair(i) = 0
    !$rw end outline
  end do
  !$rw outline
  write (*, 10) number
  !$rw end outline
  !$rw outline
  call internal
  !$rw end outline
10 format (i3)
contains
  subroutine internal
    !$rw outline
    own = 2
    number = own
    !$rw end outline
    print *, number
  end subroutine
end subroutine

subroutine count_characters(count, text)
  integer, intent(out) :: count
  character(*), intent(in) :: text
  count = len(text)
end subroutine

subroutine greet
  print *, 'hello'
end subroutine

program main
  real(8) :: sum_squares
  call accepted
  call rejected
  print *, sum_squares(3)
end program
