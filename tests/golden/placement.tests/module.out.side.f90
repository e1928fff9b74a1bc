subroutine part_1()
  call renewed()
end subroutine
