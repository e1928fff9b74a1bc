real function weight(i)
  !$acc routine seq
  !$acc routine(scale_factor) seq
  implicit none
  integer :: i
  real, external :: scale_factor
  weight = scale_factor(i)
end function
