; What the attributes of a call say of its result.

declare ptr @make(i64)
declare ptr @pass(ptr)

define i8 @src_noalias(ptr %p) {
  %n = call noalias ptr @make(i64 1)
  store i8 1, ptr %p
  store i8 2, ptr %n
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_noalias(ptr %p) {
  %n = call noalias ptr @make(i64 1)
  store i8 1, ptr %p
  store i8 2, ptr %n
  ret i8 1
}

define i8 @src_may_alias(ptr %p) {
  %n = call ptr @make(i64 1)
  store i8 1, ptr %p
  store i8 2, ptr %n
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_may_alias(ptr %p) {
  %n = call ptr @make(i64 1)
  store i8 1, ptr %p
  store i8 2, ptr %n
  ret i8 1
}

define ptr @src_returned(ptr noundef %p) {
  %r = call ptr @pass(ptr returned %p)
  ret ptr %r
}

; expect: valid
define ptr @tgt_returned(ptr noundef %p) {
  %r = call ptr @pass(ptr returned %p)
  ret ptr %p
}

define ptr @src_not_returned(ptr noundef %p) {
  %r = call ptr @pass(ptr %p)
  ret ptr %r
}

; expect: invalid value
define ptr @tgt_not_returned(ptr noundef %p) {
  %r = call ptr @pass(ptr %p)
  ret ptr %p
}

define void @src_within_allocsize() {
  %n = call noalias nonnull noundef ptr @make(i64 4) allocsize(0)
  ret void
}

; expect: valid
define void @tgt_within_allocsize() {
  %n = call noalias nonnull noundef ptr @make(i64 4) allocsize(0)
  %v = load i32, ptr %n, align 1
  ret void
}

define void @src_past_allocsize() {
  %n = call noalias nonnull noundef ptr @make(i64 3) allocsize(0)
  ret void
}

; expect: invalid ub
define void @tgt_past_allocsize() {
  %n = call noalias nonnull noundef ptr @make(i64 3) allocsize(0)
  %v = load i32, ptr %n, align 1
  ret void
}
