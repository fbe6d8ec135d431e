; Lanes of one bit are packed, the first one lowest.

define i1 @src_first(<4 x i1> noundef %v) {
  %p = alloca i8
  store <4 x i1> %v, ptr %p
  %w = load i4, ptr %p
  %r = trunc i4 %w to i1
  ret i1 %r
}

; expect: valid
define i1 @tgt_first(<4 x i1> noundef %v) {
  %r = extractelement <4 x i1> %v, i32 0
  ret i1 %r
}

define i1 @src_last(<4 x i1> noundef %v) {
  %p = alloca i8
  store <4 x i1> %v, ptr %p
  %w = load i4, ptr %p
  %r = trunc i4 %w to i1
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_last(<4 x i1> noundef %v) {
  %r = extractelement <4 x i1> %v, i32 3
  ret i1 %r
}
