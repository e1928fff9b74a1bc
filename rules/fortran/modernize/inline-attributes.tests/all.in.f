      SUBROUTINE T(A)
      REAL ONE, ZERO
*     The two that every routine needs.
      PARAMETER ( ONE = 1.0, ZERO = 0.0 )
      REAL A
      DIMENSION A(3)
      INTEGER M, N
      PARAMETER (N = 2)
      END
