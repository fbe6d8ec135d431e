; A callee that is looked into keeps its noalias parameters.

define void @o(ptr noalias %a, ptr noalias %b) {
  store i8 1, ptr %a
  store i8 1, ptr %b
  ret void
}

define void @src_same_pointer_twice(ptr %p) {
  %a = alloca i8
  call void @o(ptr %p, ptr %a)
  call void @o(ptr %p, ptr %a)
  ret void
}

; expect: invalid
define void @tgt_same_pointer_twice(ptr %p) {
  call void @o(ptr %p, ptr %p)
  ret void
}
