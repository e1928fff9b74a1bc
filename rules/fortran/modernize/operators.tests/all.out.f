      SUBROUTINE T(X, N)
C     IF (N .EQ. 1) STAYS IN A COMMENT
      IF (1==N .AND. X>=2.E0) PRINT *, 'A .LT. B'
      IF (N /= 2 .OR. X < 0 .OR.                                        CARD0010
     +    X > 1 .OR. X <= 2 .OR. N == 3) N = 0                          CARD0020
      END
