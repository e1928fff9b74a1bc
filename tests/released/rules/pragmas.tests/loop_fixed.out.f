      SUBROUTINE SCALE(N, A)
      USE runtime
      REAL A(N)
!$ACME TILE(8)
      DO 10 I = 1, N
         A(I) = A(I) * 2
   10 CONTINUE
      IF (is_zero(N)) CALL abort_run(1)
      END
