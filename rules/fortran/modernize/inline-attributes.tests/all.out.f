      SUBROUTINE T(A)
      REAL, PARAMETER :: ONE = 1.0, ZERO = 0.0
*     The two that every routine needs.
      REAL :: A(3)
      INTEGER M, N
      PARAMETER (N = 2)
      END
