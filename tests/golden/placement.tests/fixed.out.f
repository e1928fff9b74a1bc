      SUBROUTINE S
      CALL part()
      CALL part_1()
      END

      SUBROUTINE part()
         DO 10 I = 1, 3
C           Inside.
            CALL renewed(I,
     $               2)
   10    CONTINUE
      END SUBROUTINE
