; A load may move above its guard only if the pointer is dereferenceable.

define i32 @src_four_bytes(i1 noundef %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %get, label %skip
get:
  %v = load i32, ptr %p
  ret i32 %v
skip:
  ret i32 0
}

; expect: valid
define i32 @tgt_four_bytes(i1 noundef %c, ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}

define i32 @src_three_bytes(i1 noundef %c, ptr align 4 dereferenceable(3) %p) {
entry:
  br i1 %c, label %get, label %skip
get:
  %v = load i32, ptr %p
  ret i32 %v
skip:
  ret i32 0
}

; expect: invalid ub
define i32 @tgt_three_bytes(i1 noundef %c, ptr align 4 dereferenceable(3) %p) {
  %v = load i32, ptr %p
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
