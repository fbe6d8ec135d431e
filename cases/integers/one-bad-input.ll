; The two differ on one input in 2^64, which no sample finds.

define i1 @src_never(i64 noundef %x) {
  %a = mul i64 %x, 6364136223846793005
  %b = lshr i64 %a, 29
  %c = xor i64 %a, %b
  %r = icmp eq i64 %c, 1442695040888963407
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_never(i64 noundef %x) {
  ret i1 false
}
