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
    call rwc_trace_enter("scale")
    ! Nothing to do.
    if (n == 0) then
      call rwc_trace_exit("scale")
      return
    end if
    a(n) = half(a(n))
    call rwc_trace_exit("scale")
  contains
    real function half(x)
      real :: x
      call rwc_trace_enter("half")
      half = x / 2
      call rwc_trace_exit("half")
    end function
  end subroutine
end module

program demo
  use shapes
  real :: a(2)
  call rwc_trace_enter("demo")
  !$omp parallel
  call scale(a, 2)
  !$omp end parallel
  call rwc_trace_exit("demo")
end program
