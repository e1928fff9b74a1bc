module m
  type point
    real :: x
  end type point
  interface norm
    function length(p)
      real :: length
    end function length
  end interface
contains
  subroutine s
10 end subroutine s
end module m
block data first_values
end block data first_values
print *, 'a main program without a name'
end
