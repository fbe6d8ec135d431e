declare void @anything()
declare i8 @peek(ptr) nounwind willreturn memory(read)
declare void @use(i8)

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

; lacks: nsw
; broken by: gvn-keep-flags
define i8 @flags(i8 %x, i8 %y) {
  %a = add nsw i8 %x, %y
  %r = add i8 %y, %x
  %t = freeze i8 %a
  call void @use(i8 %t)
  ret i8 %r
}

; lacks: load
; has: phi
define i8 @both_arms(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  store i8 1, ptr %p
  br label %join
b:
  store i8 2, ptr %p
  br label %join
join:
  %r = load i8, ptr %p
  ret i8 %r
}

; unchanged
define i8 @past_a_call(ptr %p) {
  store i8 1, ptr %p
  call void @anything()
  %r = load i8, ptr %p
  ret i8 %r
}

; has: ret i8 1
define i8 @private_past_a_call(ptr noalias %p) {
  store i8 1, ptr %p
  call void @anything()
  %r = load i8, ptr %p
  ret i8 %r
}

; has: ret i32 1
define i32 @by_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 0.0, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

; has: ret i32 1
define i32 @other_field(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 0
  %b = getelementptr { i32, i32 }, ptr %p, i64 %j, i32 1
  store i32 1, ptr %a
  store i32 2, ptr %b
  %r = load i32, ptr %a
  ret i32 %r
}

; unchanged
define i8 @after_a_wider_load(ptr %p, ptr noalias %q) {
  %w = load i16, ptr %p
  store i16 %w, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; lacks: %b =
define i8 @reading_call(ptr %p) {
  %a = call i8 @peek(ptr %p)
  %b = call i8 @peek(ptr %p)
  %r = add i8 %a, %b
  ret i8 %r
}

; has: ret i8 6
define i8 @shown_equal(i8 %x) {
  %t = icmp eq i8 %x, 5
  br i1 %t, label %a, label %b
a:
  %r = add i8 %x, 1
  ret i8 %r
b:
  ret i8 0
}
