; What is stored may vary no more than it does in the source.

define void @src_constant(ptr %p) {
  %f = freeze i8 undef
  store i8 %f, ptr %p
  ret void
}

; expect: valid
define void @tgt_constant(ptr %p) {
  store i8 3, ptr %p
  ret void
}

define void @src_thawed(ptr %p) {
  %f = freeze i8 undef
  store i8 %f, ptr %p
  ret void
}

; expect: invalid
define void @tgt_thawed(ptr %p) {
  store i8 undef, ptr %p
  ret void
}
