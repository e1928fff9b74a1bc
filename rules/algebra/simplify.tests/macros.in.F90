#define ROW(i) i * 10
#define COLUMN(i) ((i) * 10)
module device
  integer, volatile :: port
end module

subroutine run(n)
  use device
  integer :: n
  print *, ROW(1 + n), port - port
  print *, COLUMN(1 + n)
end subroutine
