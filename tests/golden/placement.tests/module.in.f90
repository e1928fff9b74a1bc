module m
  integer :: total
contains
  subroutine s()
    if (here) then
      total = old(1) ! counted
      ! and shown
      print *, total
    end if
    if (there) then
      call old()
    end if
  end subroutine s
end module m
