!$rw differentiate(in: x, out: y)
      SUBROUTINE SQUARE(X, Y)
      INCLUDE 'sizes.inc'
      DIMENSION X(NMAX), Y(*)
      Y(1) = X(1)*X(NMAX)
      END

      SUBROUTINE SQUARE_TANGENT(X, X_D, Y, Y_D)
      INCLUDE 'sizes.inc'
      DOUBLE PRECISION :: X_D
      DOUBLE PRECISION :: Y_D
      DIMENSION X(NMAX), Y(*)
      DIMENSION :: X_D(NMAX), Y_D(*)
      Y_D(1) = X_D(1)*X(NMAX) + X(1)*X_D(NMAX)
      Y(1) = X(1)*X(NMAX)
      END

!$rw differentiate(in: x, out: y)
      SUBROUTINE ADD(X, Y)
      INCLUDE 'state.inc'
      TOTAL = X
      Y = TOTAL
      END
