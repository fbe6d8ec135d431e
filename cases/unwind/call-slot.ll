; A callee may write straight into the result only if nobody can tell when it unwinds.

declare void @fill(ptr captures(none) initializes((0, 4))) willreturn memory(argmem: write)

define void @src_entitled(ptr noalias writable dead_on_unwind dereferenceable(4) align 4 %out) {
  %t = alloca i32
  call void @fill(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 4, i1 false)
  ret void
}

; expect: valid
define void @tgt_entitled(ptr noalias writable dead_on_unwind dereferenceable(4) align 4 %out) {
  call void @fill(ptr %out)
  ret void
}

define void @src_no_unwind(ptr noalias writable dereferenceable(4) align 4 %out) {
  %t = alloca i32
  call void @fill(ptr %t) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 4, i1 false)
  ret void
}

; expect: valid
define void @tgt_no_unwind(ptr noalias writable dereferenceable(4) align 4 %out) {
  call void @fill(ptr %out) nounwind
  ret void
}

define void @src_seen_on_unwind(ptr noalias writable dereferenceable(4) align 4 %out) {
  %t = alloca i32
  call void @fill(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 4, i1 false)
  ret void
}

; expect: invalid
define void @tgt_seen_on_unwind(ptr noalias writable dereferenceable(4) align 4 %out) {
  call void @fill(ptr %out)
  ret void
}

define void @src_perhaps_constant(ptr noalias dead_on_unwind dereferenceable(4) align 4 %out) {
  %t = alloca i32
  call void @fill(ptr %t)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 4, i1 false)
  ret void
}

; expect: invalid
define void @tgt_perhaps_constant(ptr noalias dead_on_unwind dereferenceable(4) align 4 %out) {
  call void @fill(ptr %out)
  ret void
}
