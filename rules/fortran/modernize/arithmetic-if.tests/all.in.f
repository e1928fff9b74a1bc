      SUBROUTINE T(X, A)
      REAL A(2)
      IF (X) 10, 20, 30
   10 IF (A(1) - X) 20, 30, 40
   20 IF (X - 1) 30, 30, 40
   30 IF (X) 10, 40, 10
   40 IF (X .GT. 0) IF (X - 2) 10, 50, 50
      IF (RAND(0)) 10, 20, 50
   50 END
