      subroutine t(x, n)
      if (n /= 0) then
c        Only with work to do.
         x = x/n
         if (.not. (x .lt. 1)) then
            x = 1
         end if
      end if
      if (odd(n)) then
         x = -x
      else
         x = 2*x
      end if
      call f(x)
      if (x .gt. 0) go to 50
   40 x = x + 1
   50 if (x .lt. 9) go to 40
      end
