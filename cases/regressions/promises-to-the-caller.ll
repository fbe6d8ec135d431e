; No run of the function alone breaks these, but its caller would rely on them.

@g = global i64 0
declare void @f()
declare void @use(ptr)
declare i32 @personality(...)

define void @src_freed(ptr %p) {
  %v = load i8, ptr %p
  call void @use(ptr %p)
  ret void
}

; expect: unknown may be freed
define void @tgt_freed(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  call void @use(ptr %p)
  ret void
}

define void @src_kept(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

; expect: valid
define void @tgt_kept(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret void
}

define ptr @src_returned(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %q
}

; expect: unknown another provenance
define ptr @tgt_returned(ptr returned %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %q
}

define void @src_dead(ptr %p) {
  store ptr %p, ptr @g
  call void @f()
  ret void
}

; expect: unknown gives away
define void @tgt_dead(ptr dead_on_return %p) {
  store ptr %p, ptr @g
  call void @f()
  ret void
}

define i32 @src_typed(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; expect: unknown binds the caller
define i32 @tgt_typed(ptr %p) {
  %v = load i32, ptr %p, !tbaa !2
  ret i32 %v
}

define linkonce_odr i32 @src_replaceable() {
  ret i32 1
}

; expect: unknown the linker may replace
define linkonce_odr i32 @tgt_replaceable() nounwind {
  ret i32 1
}

define linkonce_odr range(i32 0, 100) i32 @src_replaceable_range() {
  ret i32 1
}

; expect: unknown the linker may replace
define linkonce_odr range(i32 0, 2) i32 @tgt_replaceable_range() {
  ret i32 1
}

define void @src_musttail() {
  musttail call void @f()
  ret void
}

; expect: unknown musttail
define void @tgt_musttail() {
  call void @f()
  ret void
}

define void @src_notail() {
  notail call void @f()
  ret void
}

; expect: unknown notail
define void @tgt_notail() {
  tail call void @f()
  ret void
}

define void @src_selector() personality ptr @personality {
  invoke void @f() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  resume {ptr, i32} %e
}

; expect: unknown selector
define void @tgt_selector() personality ptr @personality {
  invoke void @f() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad {ptr, i32} cleanup
  %x = insertvalue {ptr, i32} %e, i32 5, 1
  resume {ptr, i32} %x
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
