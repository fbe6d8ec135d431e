; Integers may have any width.

define i200 @src_sum(i200 noundef %x, i200 noundef %y) {
  %a = and i200 %x, %y
  %o = or i200 %x, %y
  %r = add i200 %a, %o
  ret i200 %r
}

; expect: valid
define i200 @tgt_sum(i200 noundef %x, i200 noundef %y) {
  %r = add i200 %x, %y
  ret i200 %r
}

define i200 @src_exclusive(i200 noundef %x, i200 noundef %y) {
  %a = and i200 %x, %y
  %o = or i200 %x, %y
  %r = add i200 %a, %o
  ret i200 %r
}

; expect: invalid value
define i200 @tgt_exclusive(i200 noundef %x, i200 noundef %y) {
  %r = xor i200 %x, %y
  ret i200 %r
}
