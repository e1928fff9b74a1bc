      SUBROUTINE S
      IF (HERE) THEN
         DO 10 I = 1, 3
C           Inside.
            CALL OLD(I,
     $               2)
   10    CONTINUE
      END IF
      IF (THERE) CALL OLD
      END
