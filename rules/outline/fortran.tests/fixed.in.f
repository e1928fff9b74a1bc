      SUBROUTINE AXPY(N, A, X, Y)
      IMPLICIT REAL*8 (A-H, O-Z)
      DIMENSION X(N), Y(*)
      COMMON /STATS/ NCALLS, SPENT
C$RW OUTLINE
      DO 10 I = 1, N
         T = WEIGHT(I)
         Y(I) = Y(I) + A*T*ABS(X(I))
   10 CONTINUE
      NCALLS = NCALLS + 1
C$RW END OUTLINE
      END
