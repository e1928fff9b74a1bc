module shapes
  implicit none
  private
  public :: area
public :: area_tangent
contains
  function area(radius) result(a)
    !$rw differentiate(in: radius, out: area)
    real, intent(in) :: radius
    real :: a
    a = 3.14159*radius**2 ! of a circle
  end function area

  function area_tangent(radius, radius_d) result(a_d)
    real, intent(in) :: radius
    real, intent(in) :: radius_d
    real :: a
    real :: a_d
    a_d = 3.14159*(2*radius*radius_d)
    a = 3.14159*radius**2 ! of a circle
  end function area_tangent

end module shapes

!$rw differentiate(in: x, out: y)
recursive real function power(x, n) result(y)
  implicit none
  real :: x
  integer :: n
  y = 1
  if (n > 0) y = x*power(x, n - 1)
end function

recursive function power_tangent(x, x_d, n) result(y_d)
  implicit none
  real :: y, y_d
  real :: power, power_tangent_0_1
  real :: x
  real :: x_d
  integer :: n
  y_d = 0
  y = 1
  if (n > 0) then
    y_d = x_d*power(x, n - 1) + x*power_tangent_0_1(x, x_d, n - 1)
    y = x*power(x, n - 1)
  end if
end function

recursive function power_tangent_0_1(x, x_d, n) result(y_d)
  implicit none
  real :: y, y_d
  real :: power
  real :: x
  real :: x_d
  integer :: n
  y_d = 0
  y = 1
  if (n > 0) then
    y_d = x_d*power(x, n - 1) + x*power_tangent_0_1(x, x_d, n - 1)
    y = x*power(x, n - 1)
  end if
end function
