; The C library's functions are unknown but for their symmetry and special values.

define float @src_even(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.cos.f32(float %n)
  ret float %r
}

; expect: valid
define float @tgt_even(float noundef %x) {
  %r = call float @llvm.cos.f32(float %x)
  ret float %r
}

define float @src_odd(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.sin.f32(float %n)
  ret float %r
}

; expect: unknown C library
define float @tgt_odd(float noundef %x) {
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}

define float @src_zeroth_power(float noundef %x) {
  %r = call float @llvm.pow.f32(float %x, float 0.0)
  ret float %r
}

; expect: valid
define float @tgt_zeroth_power(float noundef %x) {
  ret float 1.0
}

define float @src_integer_square(float noundef %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 2)
  ret float %r
}

; expect: valid
define float @tgt_integer_square(float noundef %x) {
  %r = fmul float %x, %x
  ret float %r
}

define ppc_fp128 @src_double_double(ppc_fp128 noundef %x) {
  %a = fadd ppc_fp128 %x, %x
  %b = fadd ppc_fp128 %x, %x
  %r = fmul ppc_fp128 %a, %b
  ret ppc_fp128 %r
}

; expect: valid
define ppc_fp128 @tgt_double_double(ppc_fp128 noundef %x) {
  %a = fadd ppc_fp128 %x, %x
  %r = fmul ppc_fp128 %a, %a
  ret ppc_fp128 %r
}
