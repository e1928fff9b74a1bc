      SUBROUTINE SCALE(N, A)
      REAL A(N)
C$ACME TILE(8) NOWAIT
      DO 10 I = 1, N
         A(I) = A(I) * 2
   10 CONTINUE
      IF (N .EQ. 0) CALL HALT()
      END
