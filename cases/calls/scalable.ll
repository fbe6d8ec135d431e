; Scalable vectors are proved where `vscale_range` leaves few sizes, or where each lane keeps to itself.

define <vscale x 2 x i8> @src_ranged(<vscale x 2 x i8> %v) vscale_range(1, 2) {
  %r = mul <vscale x 2 x i8> %v, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

; expect: valid
define <vscale x 2 x i8> @tgt_ranged(<vscale x 2 x i8> %v) vscale_range(1, 2) {
  %r = shl <vscale x 2 x i8> %v, splat (i8 1)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @src_any_size(<vscale x 2 x i8> %v) {
  %r = mul <vscale x 2 x i8> %v, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

; expect: valid
define <vscale x 2 x i8> @tgt_any_size(<vscale x 2 x i8> %v) {
  %r = shl <vscale x 2 x i8> %v, splat (i8 1)
  ret <vscale x 2 x i8> %r
}

define <vscale x 2 x i8> @src_wrong(<vscale x 2 x i8> %v) {
  %r = mul <vscale x 2 x i8> %v, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

; expect: invalid value
define <vscale x 2 x i8> @tgt_wrong(<vscale x 2 x i8> %v) {
  %r = shl <vscale x 2 x i8> %v, splat (i8 2)
  ret <vscale x 2 x i8> %r
}

define i64 @src_known() vscale_range(1, 1) {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}

; expect: valid
define i64 @tgt_known() vscale_range(1, 1) {
  ret i64 1
}

define i64 @src_unknown() vscale_range(1, 2) {
  %r = call i64 @llvm.vscale.i64()
  ret i64 %r
}

; expect: invalid value
define i64 @tgt_unknown() vscale_range(1, 2) {
  ret i64 1
}
