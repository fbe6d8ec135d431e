; Classes see the bits. Comparisons see what the denormal mode leaves of them.

define i1 @src_zero(float %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; expect: valid
define i1 @tgt_zero(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define i1 @src_zero_flushed(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; expect: invalid
define i1 @tgt_zero_flushed(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define i1 @src_subnormal_flushed(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; expect: valid
define i1 @tgt_subnormal_flushed(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}

define i1 @src_zero_dynamic(float %x) "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; expect: unknown dynamic
define i1 @tgt_zero_dynamic(float %x) "denormal-fp-math"="dynamic" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define float @src_result_flushed() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}

; expect: valid
define float @tgt_result_flushed() "denormal-fp-math"="preserve-sign,ieee" {
  ret float -0.0
}

define float @src_result_flushed_positive() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}

; expect: invalid
define float @tgt_result_flushed_positive() "denormal-fp-math"="preserve-sign,ieee" {
  ret float 0.0
}

define i1 @src_excluded(float nofpclass(nan) %x) {
  %r = fcmp ord float %x, 0.0
  ret i1 %r
}

; expect: valid
define i1 @tgt_excluded(float nofpclass(nan) %x) {
  ret i1 true
}

define i1 @src_half_excluded(float nofpclass(qnan) %x) {
  %r = fcmp ord float %x, 0.0
  ret i1 %r
}

; expect: invalid
define i1 @tgt_half_excluded(float nofpclass(qnan) %x) {
  ret i1 true
}

define float @src_promised(float noundef %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; expect: valid
define float @tgt_promised(float noundef %x) {
  %r = call nofpclass(ninf nnorm nsub nzero) float @llvm.fabs.f32(float %x)
  ret float %r
}

define float @src_overpromised(float noundef %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}

; expect: invalid poison
define float @tgt_overpromised(float noundef %x) {
  %r = call nofpclass(zero) float @llvm.fabs.f32(float %x)
  ret float %r
}
