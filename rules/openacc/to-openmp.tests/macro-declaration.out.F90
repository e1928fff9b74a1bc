#define DECLARE(length) integer :: a(length)
subroutine increment(a)
  DECLARE(8)
  integer :: i
  !$omp target teams distribute parallel do
  do i = 1, 8
    a(i) = a(i) + 1
  end do
end subroutine
