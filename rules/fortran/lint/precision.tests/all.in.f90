double precision :: x = 1.5d0
double complex :: z
real :: y = 1.5e0
end
