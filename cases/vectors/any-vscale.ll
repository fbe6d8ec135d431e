; A proof for four chunks holds for any vscale, unless something ties the chunks together.

define <vscale x 2 x i8> @src_mirrored(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse.nxv2i8(<vscale x 2 x i8> %v)
  %b = call <vscale x 2 x i8> @llvm.vector.reverse.nxv2i8(<vscale x 2 x i8> %w)
  %r = sub <vscale x 2 x i8> %a, %b
  ret <vscale x 2 x i8> %r
}

; expect: valid
define <vscale x 2 x i8> @tgt_mirrored(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %d = sub <vscale x 2 x i8> %v, %w
  %r = call <vscale x 2 x i8> @llvm.vector.reverse.nxv2i8(<vscale x 2 x i8> %d)
  ret <vscale x 2 x i8> %r
}

define i8 @src_far_lane(<vscale x 2 x i8> %v) {
  %r = extractelement <vscale x 2 x i8> %v, i32 9
  ret i8 %r
}

; expect: bounded
define i8 @tgt_far_lane(<vscale x 2 x i8> %v) {
  ret i8 poison
}

define i8 @src_counted(<vscale x 2 x i8> %v) {
  %n = call i8 @llvm.vscale.i8()
  %r = lshr i8 %n, 3
  ret i8 %r
}

; expect: bounded
define i8 @tgt_counted(<vscale x 2 x i8> %v) {
  ret i8 0
}

define i8 @src_summed(<vscale x 2 x i8> %v) {
  %sum = call i8 @llvm.vector.reduce.add.nxv2i8(<vscale x 2 x i8> splat (i8 1))
  %r = lshr i8 %sum, 4
  ret i8 %r
}

; expect: bounded
define i8 @tgt_summed(<vscale x 2 x i8> %v) {
  ret i8 0
}

define i8 @src_sized(ptr %p) {
  %q = getelementptr <vscale x 2 x i8>, ptr null, i64 1
  %n = ptrtoint ptr %q to i8
  %r = lshr i8 %n, 4
  ret i8 %r
}

; expect: bounded
define i8 @tgt_sized(ptr %p) {
  ret i8 0
}

define <vscale x 2 x i8> @src_numbered(<vscale x 2 x i8> %v) {
  %n = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8()
  %r = lshr <vscale x 2 x i8> %n, splat (i8 3)
  ret <vscale x 2 x i8> %r
}

; expect: bounded
define <vscale x 2 x i8> @tgt_numbered(<vscale x 2 x i8> %v) {
  ret <vscale x 2 x i8> zeroinitializer
}
