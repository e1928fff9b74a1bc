subroutine host
  include "declarations.inc"
contains
  subroutine solve
    use missing
    call step(status_1)
  end subroutine
end
