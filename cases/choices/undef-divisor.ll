; A divisor that is undef may be zero.

define i32 @src_read_twice(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  %r = add i32 %q, %q
  ret i32 %r
}

; expect: valid
define i32 @tgt_read_twice(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  %z = sub i32 %y, %y
  %d = add i32 %q, %q
  %r = add i32 %d, %z
  ret i32 %r
}

define i32 @src_made_odd(i32 %x, i32 %y) {
  %d = or i32 %y, 1
  %q = udiv i32 1, %d
  ret i32 0
}

; expect: invalid undef
define i32 @tgt_made_odd(i32 %x, i32 %y) {
  %d = or i32 %y, 1
  %q = udiv i32 1, %d
  %r = sub i32 %y, %y
  ret i32 %r
}
