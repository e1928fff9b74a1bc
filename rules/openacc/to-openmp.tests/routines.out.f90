real function weight(i)
  implicit none
  !$omp declare target
  !$omp declare target(scale_factor)
  integer :: i
  real, external :: scale_factor
  weight = scale_factor(i)
end function
