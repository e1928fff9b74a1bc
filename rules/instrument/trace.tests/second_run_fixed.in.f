      SUBROUTINE OLD(N, *)
      DIMENSION A(3)
      DATA A /3*0.0/
      TWICE(X) = 2*X
      CALL rwc_trace_enter("old")
C     The first statement.
   10 A(N) = TWICE(1.0)
      IF (N .GT. 1) THEN
         ASSOCIATE (rwc_result => (N - 1))
            CALL rwc_trace_exit("old")
            RETURN rwc_result
         END ASSOCIATE
      END IF
      CALL rwc_trace_exit("old")
      ENTRY OTHER(N)
      CALL rwc_trace_enter("old")
      IF (N .EQ. 0) GO TO 20
      CALL rwc_trace_exit("old")
      RETURN
   20 CALL rwc_trace_exit("old")
      END
