module m
  type point
    real :: x
  end type
  interface norm
    function length(p)
      real :: length
    end function
  end interface
contains
  subroutine s
10 end
end
block data first_values
end
print *, 'a main program without a name'
end
