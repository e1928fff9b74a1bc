      SUBROUTINE T(A, N)
      INTEGER            N, M,
     $                   K
      REAL*8A(N)
      TYPE(POINT) P
      INTEGER J /1/
      REAL :: B
      END
