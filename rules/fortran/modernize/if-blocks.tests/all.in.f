      subroutine t(x, n)
      if (n .eq. 0) go to 10
c        Only with work to do.
         x = x/n
         if (x .lt. 1) go to 10
            x = 1
   10 continue
      if (.not. odd(n)) go to 20
      x = -x
      go to 30
   20 continue
      x = 2*x
   30 call f(x)
      if (x .gt. 0) go to 50
   40 x = x + 1
   50 if (x .lt. 9) go to 40
      end
