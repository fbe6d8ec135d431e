; A part that overruns its vector makes all of the result poison.

define <vscale x 2 x i8> @src_insert(<vscale x 2 x i8> %v, <2 x i8> %part) vscale_range(1, 1) {
  ret <vscale x 2 x i8> %v
}

; expect: invalid poison
define <vscale x 2 x i8> @tgt_insert(<vscale x 2 x i8> %v, <2 x i8> %part) vscale_range(1, 1) {
  %r = call <vscale x 2 x i8> @llvm.vector.insert.nxv2i8.v2i8(<vscale x 2 x i8> %v, <2 x i8> %part, i64 2)
  ret <vscale x 2 x i8> %r
}

define <4 x i8> @src_extract(<vscale x 2 x i8> %v) vscale_range(1, 1) {
  %r = call <4 x i8> @llvm.vector.extract.v4i8.nxv2i8(<vscale x 2 x i8> %v, i64 0)
  ret <4 x i8> %r
}

; expect: valid
define <4 x i8> @tgt_extract(<vscale x 2 x i8> %v) vscale_range(1, 1) {
  ret <4 x i8> zeroinitializer
}
