; A sum of lanes runs from the start value upwards.

define float @src_in_order(float noundef %x, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %x, <2 x float> %v)
  ret float %r
}

; expect: valid
define float @tgt_in_order(float noundef %x, <2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %s = fadd float %x, %a
  %r = fadd float %s, %b
  ret float %r
}

define float @src_out_of_order(float noundef %x, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %x, <2 x float> %v)
  ret float %r
}

; expect: invalid
define float @tgt_out_of_order(float noundef %x, <2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %s = fadd float %x, %b
  %r = fadd float %s, %a
  ret float %r
}
