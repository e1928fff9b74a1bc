module lookalikes
  interface scaled
    module procedure scaled, scaled_double
  end interface
  interface operator(*)
    module procedure masked
  end interface
contains
  real function scaled(value)
    scaled = 2*value
  end function

  real(8) function scaled_double(value)
    real(8) :: value
    scaled_double = 3*value
  end function

  real function masked(value, mask)
    real, intent(in) :: value
    logical, intent(in) :: mask
    masked = value**2
  end function

  real function cos(value)
    cos = 1
  end function

  subroutine load(value)
    read (10) value
  end subroutine

  subroutine copy_pointer(source, destination)
    real, pointer, intent(in) :: source
    destination = source
  end subroutine

  !$rw differentiate(in: x, out: y)
  subroutine rejected(x, y)
    real, target :: x
    real :: y(9)
    integer :: call_count = 0
    call_count = call_count + 1
    y(1) = scaled(dble(x))
    y(2) = x*.true.
    y(3) = sin(x)
    bits = transfer(transfer(x, 0), x)
    y(4:7) = reshape([1.0], [4], [x])
    y(8) = atan2(1.0, x=x)
    write (10) x
    call load(again)
    call copy_pointer(x, y(9))
  end subroutine

  !$rw differentiate(in: x, out: y)
  subroutine shadowed(x, y)
    common /state/ total
    block
      real :: total
      total = x
      y = total
    end block
    total = x
  end subroutine
end module
