; An attribute that the target adds is proved.

define i8 @src_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

; expect: valid
define range(i8 0, 8) i8 @tgt_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

define i8 @src_narrow_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

; expect: invalid poison
define range(i8 0, 7) i8 @tgt_narrow_range(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

define i8 @src_noundef(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

; expect: invalid ub
define noundef i8 @tgt_noundef(i8 %x) {
  %r = and i8 %x, 7
  ret i8 %r
}
