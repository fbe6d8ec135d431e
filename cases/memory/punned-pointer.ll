; A pointer loaded as a number is its address, but no miscompile is reported on that ground.

define i64 @src_address(ptr noundef %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %r = load i64, ptr %s
  ret i64 %r
}

; expect: valid
define i64 @tgt_address(ptr noundef %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define i64 @src_zero(ptr noundef %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %r = load i64, ptr %s
  ret i64 %r
}

; expect: unknown loaded as a number
define i64 @tgt_zero(ptr noundef %p) {
  ret i64 0
}
