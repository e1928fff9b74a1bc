module shapes
  implicit none
  private
  public :: area
contains
  function area(radius) result(a)
    !$rw differentiate(in: radius, out: area)
    real, intent(in) :: radius
    real :: a
    a = 3.14159*radius**2 ! of a circle
  end function area
end module shapes

!$rw differentiate(in: x, out: y)
recursive real function power(x, n) result(y)
  implicit none
  real :: x
  integer :: n
  y = 1
  if (n > 0) y = x*power(x, n - 1)
end function
