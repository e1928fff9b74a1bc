      SUBROUTINE AXPY(N, A, X, Y)
      DIMENSION X(N), Y(N)
C$RW UNROLL(2)
      DO 10 I = 1, N
   10 Y(I) = Y(I) + A*X(I)
C$RW UNROLL(2)
      DO 30 I = 1, N
         DO 20 J = 1, I
            X(J) = X(J) + Y(I)
   20    CONTINUE
   30 CONTINUE
C$RW UNROLL(2)
      DO 40 I = 1, N
         IF (X(I) .LT. 0) GO TO 40
         X(I) = 0
   40 CONTINUE
      END
