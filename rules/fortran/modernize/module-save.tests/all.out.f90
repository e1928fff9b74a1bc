module plain
  integer :: a
  integer, public, target :: b
  integer :: c
contains
  subroutine counts
    integer, save :: calls
  end subroutine
end module
module with_common
  common /block/ d
  save
end module
