      SUBROUTINE T(A, N)
      REAL A(N, N)
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 A(I, J) = 0
      DO 20, I = N, 1, -1                                               CARD0010
*        The diagonal.
         A(I, I) = 1                                                    CARD0020
*
   20 CONTINUE ! of the diagonal
      DO 30 WHILE (A(1, 1) .LT. 9)
         A(1, 1) = 2*A(1, 1)
   30 END DO
      DO 40 I = 1, N
   40 CONTINUE
C$    DO 50 I = 1, N
C$       CALL TOUCH(I)
C$ 50 CONTINUE
      END
