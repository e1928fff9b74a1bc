subroutine run(n, m, a, b)
  implicit none
  integer :: n, m, a(14, 14), b(14, 14), i, j, t
  block
    integer(kind(j)) :: j_tile
    integer(kind(i)) :: i_tile
    do j_tile = 1, m, 8
      do i_tile = 1, n, 3
        do j = j_tile, j_tile + min(7, m - j_tile), 2
          do i = i_tile, i_tile + min(2, n - i_tile)
            a(i, j) = mod(a(i, j) + b(j, i) + i * j, 1009) ! transposed
          end do
        end do
      end do
    end do
  end block
  block
    integer(kind(i)) :: i_tile_1
    integer(kind(j)) :: j_tile_1
    do i_tile_1 = 2, n, 5
      do j_tile_1 = 2, m, 2
        do i = i_tile_1, i_tile_1 + min(4, n - i_tile_1)
          do j = j_tile_1, j_tile_1 + min(1, m - j_tile_1)
            b(i, j) = mod(b(i - 1, j) + b(i, j - 1) + a(i, j), 1009)
          end do
        end do
      end do
    end do
  end block
end subroutine

program main
  integer :: a(14, 14) = 1, b(14, 14) = 2
  do n = 0, 13
    call run(n, 13 - n / 2, a, b)
    print *, a, b
  end do
end program
