; Under afn the source may compute a function in another way.

declare double @sin(double)
declare float @sinf(float)
declare float @cosf(float)

define float @src_narrow(float noundef %x) {
  %w = fpext float %x to double
  %v = call fast double @sin(double %w)
  %r = fptrunc double %v to float
  ret float %r
}

; expect: valid
define float @tgt_narrow(float noundef %x) {
  %r = call fast float @sinf(float %x)
  ret float %r
}

define float @src_other_function(float noundef %x) {
  %w = fpext float %x to double
  %v = call fast double @sin(double %w)
  %r = fptrunc double %v to float
  ret float %r
}

; expect: unknown
define float @tgt_other_function(float noundef %x) {
  %r = call fast float @cosf(float %x)
  ret float %r
}

define float @src_without_the_flag(float noundef %x) {
  %w = fpext float %x to double
  %v = call nnan double @sin(double %w)
  %r = fptrunc double %v to float
  ret float %r
}

; expect: unknown
define float @tgt_without_the_flag(float noundef %x) {
  %r = call nnan float @sinf(float %x)
  ret float %r
}

define float @src_cube(float noundef %x) {
  %r = call afn float @llvm.pow.f32(float %x, float 3.0)
  ret float %r
}

; expect: valid
define float @tgt_cube(float noundef %x) {
  %r = call afn float @llvm.powi.f32.i32(float %x, i32 3)
  ret float %r
}
