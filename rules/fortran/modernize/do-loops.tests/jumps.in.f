      SUBROUTINE T(A, N)
      REAL A(N, N)
      DO 20 J = 1, N
         IF (J .EQ. 2) GO TO 20
         DO 10 I = 1, N
            IF (I .EQ. 2) GO TO 10
            IF (I .EQ. 3) GO TO 20
            IF (I .EQ. 4) GO TO 15
   10    CONTINUE
   15    CONTINUE
   20 CONTINUE
      DO 30 I = 1, N
         IF (I .EQ. 2) GO TO 30
         A(I, 1) = 0
   30 A(I, 2) = 0
      DO 40 J = 1, N
         IF (J .EQ. 2) GO TO 40
         DO 40 I = 1, N
            READ (5, *, END=40) A(I, J)
   40 CONTINUE
      DO I = 1, N
         IF (I .EQ. 2) GOTO 50
         CALL F(I)
   50 END DO
      DO 70 I = 1, N
         IF (I .EQ. 2) GO TO 60
         CALL F(I)
   60    CONTINUE
   70 CONTINUE
      END
