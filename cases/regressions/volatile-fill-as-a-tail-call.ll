; A tail call cannot reach the stack, be it volatile or not.

define void @src() {
  %slot = alloca i32
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  ret void
}

; expect: invalid
define void @tgt() {
  %slot = alloca i32
  tail call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  ret void
}
