module m
  integer :: total
contains
  subroutine s()
    call part()
    call part_1()
  end subroutine s

  subroutine part()
    total = renewed(1) ! counted
    ! and shown
    print *, total
  end subroutine

end module m
