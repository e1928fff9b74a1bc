module shapes
  interface
    subroutine elsewhere(n)
      integer :: n
    end subroutine
  end interface
contains
  pure real function square(x)
    real, intent(in) :: x
    square = x * x
    return
  end function

  subroutine Scale(a, n)
    implicit none
    integer :: n
    real :: a(n)
    ! Nothing to do.
    if (n == 0) return
    a(n) = half(a(n))
  contains
    real function half(x)
      real :: x
      half = x / 2
    end function
  end subroutine
end module

program demo
  use shapes
  real :: a(2)
  !$omp parallel
  call scale(a, 2)
  !$omp end parallel
end program
