#define PI 3.14159
#define POINT_COUNT n + 1
#define sqrt(value) (value)
program main
  use iso_fortran_env
  print *, scaled(1.0), regrouped(1.0, 2)
contains
  !$rw differentiate(in: x, out: scaled)
  real function scaled(x)
    scaled = sin(PI*x) + PI
  end function

  function scaled_tangent(x, x_d) result(scaled_d)
    real :: scaled, scaled_d
    real :: x_d
    scaled_d = cos(PI*x)*(PI*x_d)
    scaled = sin(PI*x) + PI
  end function

  !$rw differentiate(in: x, out: regrouped)
  real function regrouped(x, n)
    regrouped = POINT_COUNT*x
    regrouped = regrouped + sqrt(x)
  end function
end program
