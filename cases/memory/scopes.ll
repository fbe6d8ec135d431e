; Alias scopes may be used and dropped, but not invented.

define i32 @src_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias !3
  %r = load i32, ptr %p, !alias.scope !3
  ret i32 %r
}

; expect: valid
define i32 @tgt_apart(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias !3
  ret i32 1
}

define i32 @src_other_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias !4
  %r = load i32, ptr %p, !alias.scope !3
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_other_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias !4
  ret i32 1
}

define void @src_dropped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias !3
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
  store i32 1, ptr %p, !alias.scope !3
  store i32 2, ptr %q, !noalias !3
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
