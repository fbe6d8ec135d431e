; A flag may be dropped, but not added.

define i16 @src_dropped(i8 %x) {
  %r = zext nneg i8 %x to i16
  ret i16 %r
}

; expect: valid
define i16 @tgt_dropped(i8 %x) {
  %r = zext i8 %x to i16
  ret i16 %r
}

define i16 @src_added(i8 %x) {
  %r = zext i8 %x to i16
  ret i16 %r
}

; expect: invalid poison
define i16 @tgt_added(i8 %x) {
  %r = zext nneg i8 %x to i16
  ret i16 %r
}
