program main
  integer :: table(50, 50), scratch
  common /work/ scratch
  !$omp parallel do
  do j = 1, 50
    !$rw outline
    do i = 1, 50
      table(i, j) = i + j
    end do
    !$rw end outline
  end do
  !$omp parallel do private(scratch)
  do j = 1, 50
    !$rw outline
    scratch = j
    !$rw end outline
    table(1, j) = scratch
  end do
  !$omp parallel workshare
  !$rw outline
  table = 2 * table
  !$rw end outline
  !$omp end parallel workshare
  print *, sum(table)
end program
