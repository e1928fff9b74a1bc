      SUBROUTINE T(A, N)
      REAL A(N, N)
      DO J = 1, N
         IF (J .EQ. 2) CYCLE
         DO I = 1, N
            IF (I .EQ. 2) CYCLE
            IF (I .EQ. 3) EXIT
            IF (I .EQ. 4) EXIT
         END DO
      END DO
      DO I = 1, N
         IF (I .EQ. 2) GO TO 30
         A(I, 1) = 0
   30 A(I, 2) = 0
      END DO
      DO J = 1, N
         IF (J .EQ. 2) CYCLE
         DO I = 1, N
            READ (5, *, END=40) A(I, J)
   40 CONTINUE
         END DO
      END DO
      DO I = 1, N
         IF (I .EQ. 2) CYCLE
         CALL F(I)
      END DO
      DO I = 1, N
         IF (I .EQ. 2) CYCLE
         CALL F(I)
      END DO
      END
