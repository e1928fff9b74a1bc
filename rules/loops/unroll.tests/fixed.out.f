      SUBROUTINE AXPY(N, A, X, Y)
      DIMENSION X(N), Y(N)
      DO I = 1, N / 2 * 2, 2
         Y(I) = Y(I) + A*X(I)
         Y(I + 1) = Y(I + 1) + A*X(I + 1)
      END DO
      DO I = I, N
         Y(I) = Y(I) + A*X(I)
      END DO
      DO I = 1, N / 2 * 2, 2
         DO J = 1, I
            X(J) = X(J) + Y(I)
         END DO
         DO J = 1, I + 1
            X(J) = X(J) + Y(I + 1)
         END DO
      END DO
      DO I = I, N
         DO 20 J = 1, I
            X(J) = X(J) + Y(I)
   20    CONTINUE
      END DO
C$RW UNROLL(2)
      DO 40 I = 1, N
         IF (X(I) .LT. 0) GO TO 40
         X(I) = 0
   40 CONTINUE
      END
