; A reduction of comparisons is a comparison of their bits.

declare i1 @llvm.vector.reduce.and.v8i1(<8 x i1>)

define i1 @src_all(<8 x i1> %v) {
  %r = call i1 @llvm.vector.reduce.and.v8i1(<8 x i1> %v)
  ret i1 %r
}

; expect: valid
define i1 @tgt_all(<8 x i1> %v) {
  %w = bitcast <8 x i1> %v to i8
  %r = icmp eq i8 %w, -1
  ret i1 %r
}

define i1 @src_any(<8 x i1> %v) {
  %r = call i1 @llvm.vector.reduce.and.v8i1(<8 x i1> %v)
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_any(<8 x i1> %v) {
  %w = bitcast <8 x i1> %v to i8
  %r = icmp ne i8 %w, 0
  ret i1 %r
}
