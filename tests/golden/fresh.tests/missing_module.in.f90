subroutine host
  include "declarations.inc"
contains
  subroutine solve
    use missing
    call step()
  end subroutine
end
