; A flag may be dropped, but not added.

define i1 @src_dropped(i8 %x, i8 %y) {
  %r = icmp samesign ult i8 %x, %y
  ret i1 %r
}

; expect: valid
define i1 @tgt_dropped(i8 %x, i8 %y) {
  %r = icmp ult i8 %x, %y
  ret i1 %r
}

define i1 @src_added(i8 %x, i8 %y) {
  %r = icmp ult i8 %x, %y
  ret i1 %r
}

; expect: invalid poison
define i1 @tgt_added(i8 %x, i8 %y) {
  %r = icmp samesign ult i8 %x, %y
  ret i1 %r
}
