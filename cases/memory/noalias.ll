; Bytes written through a `noalias` argument are reached through nothing else.

declare void @f()

define i8 @src_forwarded(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_forwarded(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define i8 @src_may_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_may_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define i8 @src_across_call(ptr noalias %p) {
  store i8 1, ptr %p
  call void @f()
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_across_call(ptr noalias %p) {
  store i8 1, ptr %p
  call void @f()
  ret i8 1
}

define i8 @src_callee_may_write(ptr %p) {
  store i8 1, ptr %p
  call void @f()
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid
define i8 @tgt_callee_may_write(ptr %p) {
  store i8 1, ptr %p
  call void @f()
  ret i8 1
}

define i8 @src_gained_by_readers(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_gained_by_readers(ptr noalias %p, ptr %q) {
  %v = load i8, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src_gained_by_writer(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_gained_by_writer(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
