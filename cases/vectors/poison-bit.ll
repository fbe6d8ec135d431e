; One bit of the initial memory may be poison alone.

define i1 @src_as_byte(ptr %p) {
  %v = load <8 x i1>, ptr %p
  %r = extractelement <8 x i1> %v, i32 0
  ret i1 %r
}

; expect: invalid poison
define i1 @tgt_as_byte(ptr %p) {
  %w = load i8, ptr %p
  %r = trunc i8 %w to i1
  ret i1 %r
}

define i1 @src_as_lanes(ptr %p) {
  %w = load i8, ptr %p
  %r = trunc i8 %w to i1
  ret i1 %r
}

; expect: valid
define i1 @tgt_as_lanes(ptr %p) {
  %v = load <8 x i1>, ptr %p
  %r = extractelement <8 x i1> %v, i32 0
  ret i1 %r
}
