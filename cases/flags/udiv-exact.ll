; A flag may be dropped, but not added.

define i8 @src_dropped(i8 %x, i8 %y) {
  %r = udiv exact i8 %x, %y
  ret i8 %r
}

; expect: valid
define i8 @tgt_dropped(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret i8 %r
}

define i8 @src_added(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: invalid poison
define i8 @tgt_added(i8 %x, i8 %y) {
  %r = udiv exact i8 %x, %y
  ret i8 %r
}
