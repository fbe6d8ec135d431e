; What the source assumes may be used. What the target assumes must be proved.

declare void @llvm.assume(i1)

define i32 @src_used(i32 %x) {
  %small = icmp ult i32 %x, 16
  call void @llvm.assume(i1 %small)
  %r = and i32 %x, 15
  ret i32 %r
}

; expect: valid
define i32 @tgt_used(i32 %x) {
  ret i32 %x
}

define i32 @src_invented(i32 %x) {
  %r = and i32 %x, 15
  ret i32 %r
}

; expect: invalid ub
define i32 @tgt_invented(i32 %x) {
  %small = icmp ult i32 %x, 16
  call void @llvm.assume(i1 %small)
  ret i32 %x
}
