C     The scaled norm of a vector.
      SUBROUTINE NORM(N, X, RESULT)
      DOUBLE PRECISION X(N), RESULT, TOTAL
      TOTAL = 0
      DO 10 I = 1, N
         IF (X(I) .EQ. 0) GO TO 10
         TOTAL = TOTAL + X(I)**2
   10 CONTINUE
      WRITE (*, *) TOTAL
      RESULT = log(TOTAL) * 50
      END
