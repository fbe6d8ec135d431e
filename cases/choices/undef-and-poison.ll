; Poison may become undef, but undef may not become poison.

define i8 @src_poison_arm(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 poison
  ret i8 %r
}

; expect: valid
define i8 @tgt_poison_arm(i1 %c, i8 %x) {
  ret i8 %x
}

define i8 @src_undef_arm(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}

; expect: invalid poison
define i8 @tgt_undef_arm(i1 %c, i8 %x) {
  ret i8 %x
}
