  integer, save :: counter
