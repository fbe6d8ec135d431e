; The overflow bit of an unsigned sum is a comparison.

declare {i64, i1} @llvm.uadd.with.overflow.i64(i64, i64)

define i1 @src_ult(i64 noundef %x, i64 noundef %y) {
  %s = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue {i64, i1} %s, 1
  ret i1 %r
}

; expect: valid
define i1 @tgt_ult(i64 noundef %x, i64 noundef %y) {
  %s = add i64 %x, %y
  %r = icmp ult i64 %s, %x
  ret i1 %r
}

define i1 @src_ule(i64 noundef %x, i64 noundef %y) {
  %s = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %r = extractvalue {i64, i1} %s, 1
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_ule(i64 noundef %x, i64 noundef %y) {
  %s = add i64 %x, %y
  %r = icmp ule i64 %s, %x
  ret i1 %r
}
