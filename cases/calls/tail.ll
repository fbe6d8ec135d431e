; A `tail` call may not be given the caller's stack.

declare void @f(ptr)

define void @src_argument(ptr %p) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @f(ptr %p)
  ret void
}

; expect: valid
define void @tgt_argument(ptr %p) {
  %a = alloca i8
  store i8 0, ptr %a
  tail call void @f(ptr %p)
  ret void
}

define void @src_alloca(ptr %p) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @f(ptr %a)
  ret void
}

; expect: invalid
define void @tgt_alloca(ptr %p) {
  %a = alloca i8
  store i8 0, ptr %a
  tail call void @f(ptr %a)
  ret void
}
