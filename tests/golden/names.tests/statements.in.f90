subroutine s(n, v, w)
  real v(n), w(n)
  integer, parameter :: limit = 3
  if (region) then
    do i = 1, n
      v(i) = sqrt(w(i)) + limit
      total = total + 1
    end do
    read (5, *, iostat=status) input
    call other(passed, n + 1)
  end if
end
