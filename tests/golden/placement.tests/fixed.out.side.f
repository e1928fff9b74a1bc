      SUBROUTINE part_1()
         CALL renewed
      END SUBROUTINE
