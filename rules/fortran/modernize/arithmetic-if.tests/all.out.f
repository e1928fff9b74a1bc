      SUBROUTINE T(X, A)
      REAL A(2)
      IF (X == 0) GO TO 20
      IF (.NOT. (X < 0)) GO TO 30
   10 IF (A(1) - X == 0) GO TO 30
      IF (.NOT. (A(1) - X < 0)) GO TO 40
   20 IF (.NOT. (X - 1 <= 0)) GO TO 40
   30 IF (X /= 0) GO TO 10
   40 IF (X .GT. 0) THEN
         IF (X - 2 < 0) GO TO 10
         GO TO 50
      END IF
      IF (RAND(0)) 10, 20, 50
   50 END
