; What a callee may write must be live and as large in the target, even if it may not read it.

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @w(ptr writeonly captures(none)) nofree
declare void @f()
declare void @use(ptr)
declare void @am(ptr captures(none)) memory(argmem: readwrite) nounwind willreturn nofree

define void @src_smaller() {
  %a = call ptr @malloc(i64 8)
  call void @w(ptr %a)
  ret void
}

; expect: invalid
define void @tgt_smaller() {
  %a = call ptr @malloc(i64 4)
  call void @w(ptr %a)
  ret void
}

define void @src_ended() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @w(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; expect: invalid
define void @tgt_ended() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @w(ptr %a)
  ret void
}

define void @src_initialized_too_early() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr initializes((0,4)) %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

; expect: invalid
define void @tgt_initialized_too_early() {
  %a = alloca i32
  call void @use(ptr initializes((0,4)) %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @src_freed(ptr %p) {
  call void @f() nofree nounwind willreturn memory(write)
  call void @free(ptr %p)
  ret void
}

; expect: unknown
define void @tgt_freed(ptr %p) {
  call void @free(ptr %p)
  call void @f() nofree nounwind willreturn memory(write)
  ret void
}

define void @src_moved_to_dead() {
  %b = alloca i32
  call void @am(ptr %b)
  ret void
}

; expect: invalid
define void @tgt_moved_to_dead() {
  %a = alloca i64
  call void @am(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
