module helpers
  implicit none
  private
  public :: dp, rotate, raise
  integer, parameter :: dp = kind(1.0d0)
contains
  subroutine rotate(angle, pair, gain)
    real(dp), intent(in) :: angle
    real(dp), intent(inout) :: pair(:)
    real(dp), intent(in), optional :: gain
    pair = [cos(angle)*pair(1) - sin(angle)*pair(2), sin(angle)*pair(1) + cos(angle)*pair(2)]
    if (present(gain)) pair = gain*pair
  end subroutine rotate

  pure recursive function raise(base, exponent) result(power)
    real(dp), intent(in) :: base
    integer, intent(in) :: exponent
    real(dp) :: power
    power = 1
    if (exponent > 0) power = base*raise(base, exponent - 1)
  end function raise
end module helpers

module models
  use helpers, only: dp, rotate, raise
  implicit none
  integer, parameter :: inputs = 4, outputs = 14
  real(dp), parameter :: weights(inputs) = [0.5_dp, -1.5_dp, 2.0_dp, 0.25_dp]
contains
  !$rw differentiate(in: x, out: y)
  subroutine model(x, scale, y)
    real(dp), intent(in) :: x(inputs), scale
    real(dp), intent(out) :: y(outputs)
    real(dp) :: a, b, unused, pair(2), matrix(2, 2), old
    real(dp), allocatable :: work(:), copy(:)
    integer :: i
    external old
    y = 0
    a = x(1)
    b = x(2)
    unused = gamma(x(4))
    y(1) = sin(a)*cos(b) + tan(a/b) - exp(-a) + log(b) + sqrt(a + b)
    y(2) = asin(a) + acos(a*a) + atan(b) + atan2(a, b) + sinh(a)*cosh(b) + tanh(a) + hypot(a, b)
    y(3) = asinh(b) + acosh(1 + b) + atanh(a) + erf(a) - erfc(b) + log10(b)
    i = 0
    y(4) = a**b + x(3)**3 + 2**a + b**scale + (a - a)**i + b**(-2) - (-a)**2
    y(5) = abs(x(3)) + max(a, b, 0.1_dp)*min(a, 1.0_dp) + mod(x(4), b) + dim(b, a) + sign(a, x(3)) + aint(b)*int(x(4))
    y(6) = merge(a, scale/b, a > b) + sum(a + weights) + dot_product(x, weights*x) + raise(a + b, 4)
    pair = [x(3), 1.0_dp]
    call rotate(a*scale, pair)
    call rotate(scale, gain=b, pair=pair)
    matrix = reshape(x, [2, 2])
    y(7:8) = matmul(transpose(matrix), pair)
    allocate (work(inputs))
    work = [(x(i)*i, i = 1, inputs)]
    where (work < 0) work = work**2
    where (work > 1)
      work = 1/work
    elsewhere
      work = 2*work
    end where
    copy = weights
    copy(2) = a
    y(9) = sum(work*copy)
    deallocate (work)
    rounds: do i = 1, 9
      select case (i)
      case (1, 3)
        y(10) = y(10) + a*i
      case (5)
        exit rounds
      case default
        y(10) = y(10)*b
      end select
    end do rounds
    forall (i = 1:2) y(10 + i) = x(i)*x(i + 2)
    y(13) = old(x, inputs)
    y(14) = scale
  end subroutine model
end module models

function old(x, n)
  implicit double precision (a-h, o-z)
  dimension x(n)
  bump(t, u) = t*t*shift + u
  shift = dsin(x(2))
  old = 0
  do 10 i = 1, n
10 old = old + bump(x(i), 1d0)
  go to (20, 30), n - 2
20 old = -old
30 if (old) 50, 50, 40
40 old = dlog(old)*twice(shift)
50 return
end

double precision function twice(t)
  double precision t
  twice = 2*t
end

! Prints each entry of the Jacobian twice: from the tangent, and from central differences.
program compare
  use models
  implicit none
  real(dp), parameter :: step = 1e-6_dp, x(inputs) = [0.3_dp, 1.2_dp, -0.7_dp, 2.9_dp]
  real(dp) :: direction(inputs), y(outputs), derivative(outputs), above(outputs), below(outputs)
  integer :: row, column
  do column = 1, inputs
    direction = 0
    direction(column) = 1
    derivative = huge(x)
    call model_tangent(x, direction, 1.5_dp, y, derivative)
    call model(x + step*direction, 1.5_dp, above)
    call model(x - step*direction, 1.5_dp, below)
    do row = 1, outputs
      print *, derivative(row), (above(row) - below(row))/(2*step)
      print *, y(row), (above(row) + below(row))/2
    end do
  end do
end program compare
