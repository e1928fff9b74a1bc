      real(kind=8) function f(z)
      complex(kind=8) z
      integer(kind=2) i
      logical(kind=1) l
      real x
      end
