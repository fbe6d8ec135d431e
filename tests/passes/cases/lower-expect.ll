; has: !prof
; lacks: call
define i8 @unlikely(i64 %x) {
  %e = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %t = icmp ne i64 %e, 0
  br i1 %t, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}
