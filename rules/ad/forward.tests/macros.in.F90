#define TWICE (2*x)
#define SCALED (HALF*TWICE)
#define HALF 0.5
!$rw differentiate(in: x, out: y)
subroutine hidden(x, y)
  real :: x, y
  y = SCALED
end subroutine
