      SUBROUTINE AXPY(N, ALPHA, XVALUES, YVALUES)
      INTEGER N, I
      REAL ALPHA, XVALUES(N), YVALUES(N)
!$OMP TARGET TEAMS distribute parallel do map(to: XVALUES(1:N))
!$OMP&map(tofrom: YVALUES(1:N))
      DO 10 I = 1, N
         YVALUES(I) = YVALUES(I) + ALPHA*XVALUES(I)
   10 CONTINUE
      END
