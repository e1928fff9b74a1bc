subroutine loops(n)
  outer: do i = 1, n
    k = probe(no)
    do
      call lock(a)
      if (n > 1) exit outer
      call unlock(a)
      if (n > 2) cycle outer
    end do
  end do outer
  k = probe(yes)
end
subroutine cases(n)
  select case (n)
  case (1)
    call lock(a)
  case default
    k = probe(no)
  end select
  if (n > 0) stop
  k = probe(yes)
  stop
  k = probe(no)
end
subroutine labels(n)
  call lock(a)
  read (5, *, end=10, err=20) n
  go to (30, 30), n
  call f(*40)
  call unlock(a)
  if (n) 50, 50, 50
10 k = probe(yes); return
20 k = probe(yes); return
30 k = probe(yes); return
40 k = probe(yes); return
50 k = probe(no)
end
