      subroutine show(first, second)
      call report(first, second)
      end
