subroutine traced_host
  CALL RWC_TRACE_ENTER("traced_host")
  call added_procedure
  call rwc_trace_exit("traced_host")
contains
  subroutine added_procedure
    call rwc_trace_enter("added_procedure")
    call rwc_trace_exit("added_procedure")
    return
  end subroutine
end

subroutine added_host
  call rwc_trace_enter("added_host")
  call traced_procedure
  call rwc_trace_exit("added_host")
contains
  subroutine traced_procedure
    call rwc_trace_enter("traced_procedure")
    call rwc_trace_exit("traced_procedure")
    return
  end subroutine
end
