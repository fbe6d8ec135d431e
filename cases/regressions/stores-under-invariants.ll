; The target may not store to bytes that llvm.invariant.start covers.

define void @src_undone(ptr %p) {
  store i8 0, ptr %p
  store i8 1, ptr %p
  store i8 0, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  ret void
}

; expect: invalid
define void @tgt_undone(ptr %p) {
  store i8 0, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  store i8 1, ptr %p
  store i8 0, ptr %p
  ret void
}

define void @src_before_the_end(ptr %p, ptr %q) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  store i8 1, ptr %p
  ret void
}

; expect: invalid
define void @tgt_before_the_end(ptr %p, ptr %q) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  store i8 1, ptr %p
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  ret void
}
