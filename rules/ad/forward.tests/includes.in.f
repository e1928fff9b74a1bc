!$rw differentiate(in: x, out: y)
      SUBROUTINE SQUARE(X, Y)
      INCLUDE 'sizes.inc'
      DIMENSION X(NMAX), Y(*)
      Y(1) = X(1)*X(NMAX)
      END

!$rw differentiate(in: x, out: y)
      SUBROUTINE ADD(X, Y)
      INCLUDE 'state.inc'
      TOTAL = X
      Y = TOTAL
      END
