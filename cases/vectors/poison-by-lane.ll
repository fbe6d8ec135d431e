; Poison stays in its lane until a bitcast joins the lanes.

define i8 @src_shuffle(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

; expect: valid
define i8 @tgt_shuffle(<2 x i8> %v) {
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 poison, i32 0>
  %r = extractelement <2 x i8> %s, i32 1
  ret i8 %r
}

define i8 @src_bitcast(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

; expect: invalid poison
define i8 @tgt_bitcast(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
