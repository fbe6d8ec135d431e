; Each use of an undef argument may see another value.

define i32 @src_twice(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}

; expect: invalid undef
define i32 @tgt_twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @src_frozen(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}

; expect: valid
define i32 @tgt_frozen(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, %f
  ret i32 %r
}

define i32 @src_noundef(i32 noundef %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}

; expect: valid
define i32 @tgt_noundef(i32 noundef %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @src_reversed(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; expect: valid
define i32 @tgt_reversed(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}
