module things
  type thing
    real :: weight
  contains
    procedure, nopass :: act => elsewhere
  end type
  real :: total
  real, external :: elsewhere
contains
  complex function turned(t)
    turned = t*(0.0, 1.0)
  end function

  !$rw differentiate(in: x, out: y)
  subroutine bad(x, y, object)
    type(thing) :: object
    real, target :: x
    real, pointer :: p
    real :: y(9), kept = 0
    common /block/ shared
    total = x
    kept = x
    shared = x
    object%weight = x
    p => x
    y(1) = elsewhere(x)
    y(2) = gamma(x)
    y(3) = object%act(x)
    y(4) = real(turned(x))
    write (10) x
    read (10) again
    y(5) = again
    do t = x, 2.0
    end do
    associate (other => x)
    end associate
  end subroutine
end module
