  parameter (limit = 3)
  real(8) :: shared
  common /state/ shared
