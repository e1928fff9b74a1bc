      SUBROUTINE T(K)
    5 GO TO (10, 20, 10), K + 1
   10 IF (K .GT. 0) GOTO (5, 20) K
   20 END
