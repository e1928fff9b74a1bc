      SUBROUTINE T(A, N)
      REAL A(N)
      ENTRY U(A, N)
      PAUSE
      FORALL (I = 1:N) A(I) = 0
      ASSIGN 10 TO K
      GO TO K
      CALL F(*10)
      IF (N) 10, 10, 10
   10 DO 20 J = 1, N
      DO 20 I = 1, N
   20 A(I) = J
      DO 30 I = 1, N
         IF (I .EQ. 2) GO TO 30
   30 CONTINUE
      END
