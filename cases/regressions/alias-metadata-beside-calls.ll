; Metadata that parts an access from a call is earned, on whichever of the two it is added.

declare void @use(ptr)
!0 = !{!"r"}
!1 = !{!"i", !0, i64 0}
!2 = !{!"f", !0, i64 0}
!3 = !{!1,!1,i64 0}
!4 = !{!2,!2,i64 0}
!5 = !{!"d"}
!6 = !{!"s", !5}
!7 = !{!6}
define void @o(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define void @src_scope(ptr %p) {
  store i32 1, ptr %p
  call void @use(ptr %p), !noalias !7
  ret void
}

; expect: invalid
define void @tgt_scope(ptr %p) {
  store i32 1, ptr %p, !alias.scope !7
  call void @use(ptr %p), !noalias !7
  ret void
}

define void @src_type(ptr %p) {
  store i32 1, ptr %p
  call void @use(ptr %p), !tbaa !4
  ret void
}

; expect: invalid
define void @tgt_type(ptr %p) {
  store i32 1, ptr %p, !tbaa !3
  call void @use(ptr %p), !tbaa !4
  ret void
}

define void @src_looked_into(ptr %p) {
  store i32 1, ptr %p, !alias.scope !7
  call void @o(ptr %p)
  ret void
}

; expect: unknown alias metadata that the target adds to a call
define void @tgt_looked_into(ptr %p) {
  store i32 1, ptr %p, !alias.scope !7
  call void @o(ptr %p), !noalias !7
  ret void
}
