subroutine jumps(n)
  twice(x) = 2 * x
  rows: do i = 1, n
    !$rw outline
    if (i > 2) exit rows
    !$rw end outline
    !$rw outline
    if (i > 3) return
    !$rw end outline
    !$rw outline
    if (i > 4) go to 10
    !$rw end outline
    !$rw outline
    y = twice(1.0)
    !$rw end outline
  end do rows
10 continue
end subroutine
