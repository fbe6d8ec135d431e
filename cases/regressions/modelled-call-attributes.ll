; The target earns the attributes of a call that has a model, as it does those of any other.

declare ptr @malloc(i64)

define void @src_noalias(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; expect: unknown an attribute that the target adds to a modelled call
define void @tgt_noalias(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr noalias %q, i64 4, i1 false)
  ret void
}

define void @src_dead_on_return(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; expect: unknown an attribute that the target adds to a modelled call
define void @tgt_dead_on_return(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr dead_on_return %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_writable(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; expect: unknown an attribute that the target adds to a modelled call
define void @tgt_writable(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr writable dereferenceable(4) %q, i64 4, i1 false)
  ret void
}

define void @src_initializes(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; expect: unknown an attribute that the target adds to a modelled call
define void @tgt_initializes(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr initializes((0,8)) %p, ptr %q, i64 4, i1 false)
  ret void
}

define i32 @src_returned(i32 %x, i32 %y) {
  %r = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  ret i32 %r
}

; expect: unknown an attribute that the target adds to a modelled call
define i32 @tgt_returned(i32 %x, i32 %y) {
  %r = call i32 @llvm.smax.i32(i32 returned %x, i32 %y)
  ret i32 %r
}

define ptr @src_captures(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  ret ptr %r
}

; expect: unknown an attribute that the target adds to a modelled call
define ptr @tgt_captures(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -4)
  ret ptr %r
}

define ptr @src_noalias_result(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  ret ptr %r
}

; expect: unknown an attribute that the target adds to a modelled call
define ptr @tgt_noalias_result(ptr %p) {
  %r = call noalias ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  ret ptr %r
}

define ptr @src_pure_malloc() {
  %r = call ptr @malloc(i64 4)
  ret ptr %r
}

; expect: unknown an attribute that the target adds to a modelled call
define ptr @tgt_pure_malloc() {
  %r = call ptr @malloc(i64 4) memory(none)
  ret ptr %r
}
