      SUBROUTINE T(A, N)
      REAL A(N, N)
      DO J = 1, N
      DO I = 1, N
      A(I, J) = 0
      END DO
      END DO
      DO I = N, 1, -1                                                   CARD0010
*        The diagonal.
         A(I, I) = 1                                                    CARD0020
*
      END DO ! of the diagonal
      DO WHILE (A(1, 1) .LT. 9)
         A(1, 1) = 2*A(1, 1)
      END DO
      DO I = 1, N
      END DO
C$    DO I = 1, N
C$       CALL TOUCH(I)
C$    END DO
      END
