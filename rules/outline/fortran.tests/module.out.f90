module grid
  implicit none
  real :: spacing = 0.5
contains
  subroutine smooth(a, total)
    use iso_fortran_env, only: real64
    integer, parameter :: width = 2
    real(real64), intent(inout) :: a(:)
    real(real64), intent(out) :: total
    real :: weights(width) = 1, unused
    integer :: i
    call smooth_part(i, a, weights)
    block
      interface
        subroutine add_up(total, a)
          import
          implicit none
          real(real64) :: a(:)
          real(real64) :: total
        end subroutine add_up

      end interface
      call add_up(total, a)
    end block
  end subroutine

  subroutine smooth_part(i, a, weights)
    use iso_fortran_env, only: real64
    integer, parameter :: width = 2
    real(real64) :: a(:)
    real :: weights(width)
    integer :: i
    do i = 1, size(a)
      if (a(i) < 0) cycle ! a hole
      a(i) = a(i) * spacing * weights(1)
    end do
  end subroutine smooth_part

end module
