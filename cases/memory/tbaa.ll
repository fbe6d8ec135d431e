; Type tags may be used and dropped, but not invented.

define i32 @src_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  %r = load i32, ptr %p, !tbaa !5
  ret i32 %r
}

; expect: valid
define i32 @tgt_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  ret i32 1
}

define i32 @src_through_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !5
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_through_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !4
  ret i32 1
}

define void @src_dropped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  ret void
}

; expect: valid
define void @tgt_dropped(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

define void @src_invented(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
}

; expect: invalid ub
define void @tgt_invented(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
