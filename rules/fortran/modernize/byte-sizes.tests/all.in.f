      real*8 function f(z)
      complex*16 z
      integer*2 i
      logical * 1 l
      real x
      end
