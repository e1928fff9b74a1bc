      SUBROUTINE T(X, DSIN, N)
      DOUBLE PRECISION X, DSIN, DEXP(3)
      INTRINSIC DCOS
      X = SQRT(ABS(X)) + max(X, DBLE(N))
      X = DSIN(X) + DEXP(1)
      CALL APPLY(DCOS)
      END
      SUBROUTINE U(X, MAX)
      MOD = 3
      X = AMAX1(X, 0.0) + AMOD(X, 2.0)
      END
