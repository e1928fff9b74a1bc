      SUBROUTINE T(X, N)
C     IF (N .EQ. 1) STAYS IN A COMMENT
      IF (1.EQ.N .AND. X.GE.2.E0) PRINT *, 'A .LT. B'
      IF (N .NE. 2 .OR. X .LT. 0 .OR.                                   CARD0010
     +    X .GT. 1 .OR. X. LE .2 .OR. N == 3) N = 0                     CARD0020
      END
