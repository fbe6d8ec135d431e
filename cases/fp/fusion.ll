; fmuladd may round once or twice, and fma only once.

define float @src_fused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  ret float %r
}

; expect: valid
define float @tgt_fused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma.f32(float %y, float %x, float %z)
  ret float %r
}

define float @src_apart(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  ret float %r
}

; expect: valid
define float @tgt_apart(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}

define float @src_unfused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

; expect: invalid
define float @tgt_unfused(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}

define float @src_loosened(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}

; expect: invalid
define float @tgt_loosened(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %z)
  ret float %r
}
