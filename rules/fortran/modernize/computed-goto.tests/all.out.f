      SUBROUTINE T(K)
    5 SELECT CASE (K + 1)
      CASE (1)
         GO TO 10
      CASE (2)
         GO TO 20
      CASE (3)
         GO TO 10
      END SELECT
   10 IF (K .GT. 0) THEN
         SELECT CASE (K)
         CASE (1)
            GOTO 5
         CASE (2)
            GO TO 20
         END SELECT
      END IF
   20 END
