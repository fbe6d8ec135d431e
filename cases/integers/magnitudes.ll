; Signed division is that of the magnitudes.

define i32 @src_quotient(i32 %x, i32 %y) {
  %x.low = icmp slt i32 %x, 1
  %y.low = icmp slt i32 %y, 1
  call void @llvm.assume(i1 %x.low)
  call void @llvm.assume(i1 %y.low)
  %r = sdiv i32 %x, %y
  ret i32 %r
}

; expect: valid
define i32 @tgt_quotient(i32 %x, i32 %y) {
  %x.low = icmp slt i32 %x, 1
  %y.low = icmp slt i32 %y, 1
  call void @llvm.assume(i1 %x.low)
  call void @llvm.assume(i1 %y.low)
  %a = sub i32 0, %x
  %b = sub i32 0, %y
  %r = udiv i32 %a, %b
  ret i32 %r
}

define i32 @src_remainder(i32 %x, i32 %y) {
  %x.low = icmp slt i32 %x, 1
  %y.low = icmp slt i32 %y, 1
  call void @llvm.assume(i1 %x.low)
  call void @llvm.assume(i1 %y.low)
  %r = srem i32 %x, %y
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_remainder(i32 %x, i32 %y) {
  %x.low = icmp slt i32 %x, 1
  %y.low = icmp slt i32 %y, 1
  call void @llvm.assume(i1 %x.low)
  call void @llvm.assume(i1 %y.low)
  %a = sub i32 0, %x
  %b = sub i32 0, %y
  %r = urem i32 %a, %b
  ret i32 %r
}
