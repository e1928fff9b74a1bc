      FUNCTION DOT(N, X, Y, REPORT)
C     The sum of products.
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      PARAMETER (ZERO = 0.0D0)
      DIMENSION X(N), Y(N)
      COMMON /STATS/ KALLS
      EXTERNAL REPORT
      SQUARE(T) = T*T
      DOT = ZERO
      DO 10 I = 1, N
        DOT = DOT + ABS(X(I))*SQUARE(WEIGHT(Y(I)))
   10 CONTINUE
      KALLS = KALLS + 1
      CALL REPORT(DOT)
      END
