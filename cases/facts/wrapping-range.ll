; A range may wrap around.

define i1 @src_signed(ptr %p) {
  %v = load i8, ptr %p, !range !0
  %r = icmp slt i8 %v, 3
  ret i1 %r
}

; expect: valid
define i1 @tgt_signed(ptr %p) {
  ret i1 true
}

define i1 @src_unsigned(ptr %p) {
  %v = load i8, ptr %p, !range !0
  %r = icmp ult i8 %v, 3
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_unsigned(ptr %p) {
  ret i1 true
}

!0 = !{i8 -2, i8 3}
