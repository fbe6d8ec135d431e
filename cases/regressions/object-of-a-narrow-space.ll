; No object is larger than the signed range of its address space's index, so the step stays in bounds.

target datalayout = "p1:16:16"

define i8 @src(ptr addrspace(1) %p) {
  %both = load i16, ptr addrspace(1) %p, align 1
  %high = lshr i16 %both, 8
  %r = trunc i16 %high to i8
  ret i8 %r
}

; expect: unknown too large for its address space
define i8 @tgt(ptr addrspace(1) %p) {
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i16 1
  %r = load i8, ptr addrspace(1) %q
  ret i8 %r
}
