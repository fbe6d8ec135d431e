; A `byval` callee gets a copy, so only the bytes count.

declare void @take(ptr byval(i32) align 4)
declare void @use(ptr)

define void @src_forwarded(ptr %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr align 4 %p, i64 4, i1 false)
  call void @take(ptr byval(i32) align 4 %a)
  ret void
}

; expect: valid
define void @tgt_forwarded(ptr %p) {
  call void @take(ptr byval(i32) align 4 %p)
  ret void
}

define void @src_changed_meanwhile(ptr %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr align 4 %p, i64 4, i1 false)
  store i32 1, ptr %p
  call void @take(ptr byval(i32) align 4 %a)
  ret void
}

; expect: invalid call
define void @tgt_changed_meanwhile(ptr %p) {
  store i32 1, ptr %p
  call void @take(ptr byval(i32) align 4 %p)
  ret void
}

define i32 @src_original_kept() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @take(ptr byval(i32) align 4 %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; expect: valid
define i32 @tgt_original_kept() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @take(ptr byval(i32) align 4 %a)
  ret i32 1
}

define i32 @src_by_reference() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}

; expect: invalid
define i32 @tgt_by_reference() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret i32 1
}
