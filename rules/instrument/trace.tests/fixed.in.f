      SUBROUTINE OLD(N, *)
      DIMENSION A(3)
      DATA A /3*0.0/
      TWICE(X) = 2*X
C     The first statement.
   10 A(N) = TWICE(1.0)
      IF (N .GT. 1) RETURN N - 1
      ENTRY OTHER(N)
      IF (N .EQ. 0) GO TO 20
      RETURN
   20 END
