; Copies and fills of a length that is not constant.

define void @src_apart(ptr noalias %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; expect: valid
define void @tgt_apart(ptr noalias %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @src_may_overlap(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; expect: invalid ub
define void @tgt_may_overlap(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @src_copy_of_fill(ptr %p, ptr %q, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false)
  ret void
}

; expect: valid
define void @tgt_copy_of_fill(ptr %p, ptr %q, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 7, i64 %n, i1 false)
  ret void
}

define void @src_copy_of_other_fill(ptr %p, ptr %q, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false)
  ret void
}

; expect: invalid memory
define void @tgt_copy_of_other_fill(ptr %p, ptr %q, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 8, i64 %n, i1 false)
  ret void
}

define void @src_overwritten(ptr %p, i64 noundef %n) {
  store i8 1, ptr %p
  %m = or i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %m, i1 false)
  ret void
}

; expect: valid
define void @tgt_overwritten(ptr %p, i64 noundef %n) {
  %m = or i64 %n, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %m, i1 false)
  ret void
}

define void @src_perhaps_empty(ptr %p, i64 noundef %n) {
  store i8 1, ptr %p
  %m = or i64 %n, 0
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %m, i1 false)
  ret void
}

; expect: invalid memory
define void @tgt_perhaps_empty(ptr %p, i64 noundef %n) {
  %m = or i64 %n, 0
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %m, i1 false)
  ret void
}
