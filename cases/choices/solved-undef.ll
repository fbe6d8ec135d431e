; The source must find the value of its undef that gives what the target gives.

define i64 @src_any(i64 %x, i64 %y) {
  %a = add i64 %x, undef
  %r = xor i64 %a, %y
  ret i64 %r
}

; expect: valid
define i64 @tgt_any(i64 %x, i64 %y) {
  ret i64 undef
}

define i64 @src_odd(i64 %x, i64 %y) {
  %a = add i64 %x, undef
  %r = or i64 %a, 1
  ret i64 %r
}

; expect: invalid
define i64 @tgt_odd(i64 %x, i64 %y) {
  ret i64 undef
}
