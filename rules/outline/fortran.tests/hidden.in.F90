#define ACCUMULATE(value) total = total + (value)
#define LEAVE return
#define REAL_TYPE real(precision)
subroutine rejected(n)
#ifdef WIDE
  real(8) :: value
#else
  real :: value
#endif
  total = 0
  !$rw outline
  ACCUMULATE(n)
  !$rw end outline
  !$rw outline
  include 'add.inc'
  !$rw end outline
  !$rw outline
  value = 1
  !$rw end outline
  print *, total, value
  !$rw outline
  if (n > 5) LEAVE
  !$rw end outline
  !$rw outline
  include 'leave.inc'
  !$rw end outline
end subroutine

subroutine local_in_included_file
  include 'local.inc'
  !$rw outline
  counter = 1
  !$rw end outline
  print *, counter
end subroutine

subroutine declared_elsewhere
  include 'state.inc'
  !$rw outline
  shared = limit
  !$rw end outline
  print *, shared
end subroutine

subroutine accepted(n)
  !$ use omp_lib
  integer, parameter :: precision = 8
  REAL_TYPE :: total
  !$rw outline
  total = 1
  ACCUMULATE(n)
  !$rw end outline
  print *, total
end subroutine

program main
  call rejected(1)
  call local_in_included_file
  call declared_elsewhere
  call accepted(2)
end program
