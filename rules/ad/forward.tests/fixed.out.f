C$RW  DIFFERENTIATE(IN: X, OUT: F)
      SUBROUTINE RESID(N,X,F,MODE)
C     THE RESIDUALS.
      INTEGER N,MODE,I
      DOUBLE PRECISION X(N),F(N),HALF,S,CUBE,T
      DATA HALF /0.5D0/
      CUBE(T) = T**3
      GO TO (10,30), MODE
   10 S = HALF
C     SUM THE SQUARES.
      DO 20 I = 1, N
         S = S + DSQRT(X(I)**2 + HALF)*DEXP(-HALF*X(I))/(X(1) + X(N))
   20    F(I) = CUBE(S)
      RETURN
   30 IF (N .GT. 0) CALL CLEAR(F(1))
      END

      SUBROUTINE RESID_TANGENT(N,X, X_D,F, F_D,MODE)
C     THE RESIDUALS.
      INTEGER N,MODE,I
      DOUBLE PRECISION X(N),F(N),HALF,S,CUBE,T
      DOUBLE PRECISION :: X_D(N),F_D(N), S_D, CUBE_D, T_D
      DATA HALF /0.5D0/
      CUBE_D(T, T_D) = 3*T**2*T_D
      CUBE(T) = T**3
      GO TO (10,30), MODE
   10 S_D = 0
      S = HALF
C     SUM THE SQUARES.
      DO 20 I = 1, N
         S_D = S_D + (2*X(I)*X_D(I)/(2*DSQRT(X(I)**2
     &       + HALF))*DEXP(-HALF*X(I)) + DSQRT(X(I)**2
     &       + HALF)*(DEXP(-HALF*X(I))*(-HALF*X_D(I))) - DSQRT(X(I)**2
     &       + HALF)*DEXP(-HALF*X(I))/(X(1) + X(N))*(X_D(1)
     &       + X_D(N)))/(X(1) + X(N))
         S = S + DSQRT(X(I)**2 + HALF)*DEXP(-HALF*X(I))/(X(1) + X(N))
         F_D(I) = CUBE_D(S, S_D)
   20    F(I) = CUBE(S)
      RETURN
   30 IF (N .GT. 0) CALL CLEAR_TANGENT_1(F(1), F_D(1))
      END

      SUBROUTINE CLEAR(V)
      DOUBLE PRECISION V
      V = 0
      END

      SUBROUTINE CLEAR_TANGENT_1(V, V_D)
      DOUBLE PRECISION V
      DOUBLE PRECISION :: V_D
      V_D = 0
      V = 0
      END
