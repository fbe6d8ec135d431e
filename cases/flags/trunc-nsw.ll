; A flag may be dropped, but not added.

define i8 @src_dropped(i16 %x) {
  %r = trunc nsw i16 %x to i8
  ret i8 %r
}

; expect: valid
define i8 @tgt_dropped(i16 %x) {
  %r = trunc i16 %x to i8
  ret i8 %r
}

define i8 @src_added(i16 %x) {
  %r = trunc i16 %x to i8
  ret i8 %r
}

; expect: invalid poison
define i8 @tgt_added(i16 %x) {
  %r = trunc nsw i16 %x to i8
  ret i8 %r
}
