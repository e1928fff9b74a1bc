subroutine run(n, a)
  use openacc
  integer :: n, i
  real :: a(n), acc_total(4)
  call acc_copyin(a)
  !$acc parallel loop present(a)
  do i = 1, n
    a(i) = 0
  end do
  !$acc exit data copyout(a)
  acc_total(1) = a(1)
end subroutine
