module sizes
  integer :: length = 3
contains
  subroutine decrement(n)
    n = n - 1
  end subroutine

  subroutine inspect(n)
    integer, intent(in) :: n
  end subroutine

  subroutine rejected(a, b, n, text)
    real :: a(n), b(n, n), work(length)
    character(len=n) :: text
    call decrement(n)
    call decrement(length)
    !$rw outline
    a = 1
    !$rw end outline
    !$rw outline
    b(1, 2) = 2
    !$rw end outline
    !$rw outline
    text = 'abc'
    !$rw end outline
    !$rw outline
    print *, size(work)
    !$rw end outline
  end subroutine

  subroutine accepted(a, n, b, m)
    real :: a(n), b(m), copy(size(a))
    call inspect(m)
    call accepted_part(a, copy, b, n, m)
    call decrement(n)
    call accepted_part_1(a, n)
  end subroutine

  subroutine accepted_part(a, copy, b, n, m)
    real :: a(n), b(m), copy(size(a))
    a = 3
    copy = a
    b = copy(1)
  end subroutine accepted_part


  subroutine accepted_part_1(a, n)
    real :: a(*)
    a(n + 1) = 4
  end subroutine accepted_part_1

end module

program main
  use sizes
  real :: a(3) = 0, b(3, 3) = 0
  character(3) :: text = ''
  n = 3
  call rejected(a, b, n, text)
  print *, a, b, text
  n = 3
  call accepted(a, n, b, 9)
  print *, a, b
end program
