; The three minima differ on NaNs, and all put -0 below +0.

define float @src_select(float noundef %x, float noundef %y) {
  %c = fcmp nnan olt float %x, %y
  %r = select nsz i1 %c, float %x, float %y
  ret float %r
}

; expect: valid
define float @tgt_select(float noundef %x, float noundef %y) {
  %r = call float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}

define float @src_select_zeros(float noundef %x, float noundef %y) {
  %c = fcmp nnan olt float %x, %y
  %r = select i1 %c, float %x, float %y
  ret float %r
}

; expect: invalid
define float @tgt_select_zeros(float noundef %x, float noundef %y) {
  %r = call float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}

define float @src_select_nans(float noundef %x, float noundef %y) {
  %c = fcmp olt float %x, %y
  %r = select nsz i1 %c, float %x, float %y
  ret float %r
}

; expect: invalid
define float @tgt_select_nans(float noundef %x, float noundef %y) {
  %r = call float @llvm.minimum.f32(float %x, float %y)
  ret float %r
}

define float @src_never_signals(float noundef %x, float noundef %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

; expect: valid
define float @tgt_never_signals(float noundef %x, float noundef %y) {
  %r = call float @llvm.minimumnum.f32(float %y, float %x)
  ret float %r
}

define float @src_may_signal(float noundef %x, float noundef %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}

; expect: invalid
define float @tgt_may_signal(float noundef %x, float noundef %y) {
  %r = call float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}

define float @src_quiet_operand(float noundef %x, float noundef %y) {
  %r = call float @llvm.maxnum.f32(float %x, float 0x7FF8000000000000)
  ret float %r
}

; expect: valid
define float @tgt_quiet_operand(float noundef %x, float noundef %y) {
  ret float %x
}

define float @src_propagated(float noundef %x, float noundef %y) {
  %r = call float @llvm.maximum.f32(float %x, float 0x7FF8000000000000)
  ret float %r
}

; expect: invalid
define float @tgt_propagated(float noundef %x, float noundef %y) {
  ret float %x
}

define float @src_zeros(float noundef %x, float noundef %y) {
  %r = call float @llvm.minnum.f32(float 0.0, float -0.0)
  ret float %r
}

; expect: valid
define float @tgt_zeros(float noundef %x, float noundef %y) {
  ret float -0.0
}

define float @src_zeros_disputed(float noundef %x, float noundef %y) {
  %r = call float @llvm.minnum.f32(float 0.0, float -0.0)
  ret float %r
}

; expect: unknown the order of two zeros
define float @tgt_zeros_disputed(float noundef %x, float noundef %y) {
  ret float 0.0
}

define float @src_select_disputed(float noundef %x, float noundef %y) {
  %c = fcmp olt float %x, %y
  %r = select nnan nsz i1 %c, float %x, float %y
  ret float %r
}

; expect: unknown may differ only
define float @tgt_select_disputed(float noundef %x, float noundef %y) {
  %r = call nsz float @llvm.minnum.f32(float %x, float %y)
  ret float %r
}
