define internal i32 @kept_out(i32 %x) noinline {
  %r = add i32 %x, 7
  ret i32 %r
}

define i32 @unoptimized(i32 %x) noinline optnone {
  %r = xor i32 %x, 5
  ret i32 %r
}

; unchanged
define i32 @recursive(i32 %x) {
  %done = icmp eq i32 %x, 0
  br i1 %done, label %end, label %again
again:
  %less = sub i32 %x, 1
  %r = call i32 @recursive(i32 %less)
  ret i32 %r
end:
  ret i32 0
}

; lacks: call
; has: add i32 %x, 7
define i32 @uses_noinline(i32 %x) {
  %r = call i32 @kept_out(i32 %x)
  ret i32 %r
}

; lacks: call
; has: xor i32 %x, 5
define i32 @uses_optnone(i32 %x) {
  %r = call i32 @unoptimized(i32 %x)
  ret i32 %r
}
