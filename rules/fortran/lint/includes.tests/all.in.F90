use mpi
use mpi_f08
include 'mpif.h'
#include <omp_lib.h>
include "sizes.inc"
#include "macros.h"
end
