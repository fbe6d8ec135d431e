; An object does not wrap around the end of its own address space.
target datalayout = "e-p:64:64-p7:16:16"

define i8 @src_step(ptr addrspace(7) %p) {
  %both = load i16, ptr addrspace(7) %p, align 1
  %high = lshr i16 %both, 8
  %r = trunc i16 %high to i8
  ret i8 %r
}

; expect: valid
define i8 @tgt_step(ptr addrspace(7) %p) {
  %next = getelementptr inbounds i8, ptr addrspace(7) %p, i16 1
  %r = load i8, ptr addrspace(7) %next
  ret i8 %r
}

define i8 @src_step_too_far(ptr addrspace(7) %p) {
  %r = load i8, ptr addrspace(7) %p
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_step_too_far(ptr addrspace(7) %p) {
  %next = getelementptr i8, ptr addrspace(7) %p, i16 1
  %unused = load i8, ptr addrspace(7) %next
  %r = load i8, ptr addrspace(7) %p
  ret i8 %r
}
