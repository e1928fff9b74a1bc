      BLOCK DATA
      REAL A, B
      DIMENSION A(2)
      COMMON /C/ A
      EQUIVALENCE (A, B)
      END
