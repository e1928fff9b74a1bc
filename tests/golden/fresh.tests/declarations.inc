  integer :: status
