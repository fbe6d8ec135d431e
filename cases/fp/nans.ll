; A NaN has either sign, and the preferred payload or that of an operand.

define float @src_preferred(float noundef %x, float noundef %y) {
  %r = fdiv float 0.0, 0.0
  ret float %r
}

; expect: valid
define float @tgt_preferred(float noundef %x, float noundef %y) {
  ret float 0xFFF8000000000000
}

define float @src_invented(float noundef %x, float noundef %y) {
  %r = fdiv float 0.0, 0.0
  ret float %r
}

; expect: invalid
define float @tgt_invented(float noundef %x, float noundef %y) {
  ret float 0x7FF8000020000000
}

define float @src_commuted(float noundef %x, float noundef %y) {
  %r = fadd float %x, %y
  ret float %r
}

; expect: valid
define float @tgt_commuted(float noundef %x, float noundef %y) {
  %r = fadd float %y, %x
  ret float %r
}

define float @src_passed_along(float noundef %x, float noundef %y) {
  %a = fadd float %x, 0x7FF4000000000000
  %r = fmul float %a, %y
  ret float %r
}

; expect: valid
define float @tgt_passed_along(float noundef %x, float noundef %y) {
  ret float 0x7FF4000000000000
}

define float @src_quieted(float noundef %x, float noundef %y) {
  %r = call float @llvm.canonicalize.f32(float 0x7FF4000000000000)
  ret float %r
}

; expect: valid
define float @tgt_quieted(float noundef %x, float noundef %y) {
  ret float 0x7FFC000000000000
}

define float @src_not_quieted(float noundef %x, float noundef %y) {
  %r = call float @llvm.canonicalize.f32(float 0x7FF4000000000000)
  ret float %r
}

; expect: invalid
define float @tgt_not_quieted(float noundef %x, float noundef %y) {
  ret float 0x7FF4000000000000
}

define float @src_other_operand(float noundef %x, float noundef %y) {
  %r = fadd float %x, 0x7FF8000000000000
  ret float %r
}

; expect: invalid
define float @tgt_other_operand(float noundef %x, float noundef %y) {
  %a = fmul float %y, 2.0
  %b = fadd float %a, %x
  %r = fadd float %b, 0x7FF8000000000000
  ret float %r
}

define float @src_merged(float noundef %x, float noundef %y) {
  %a = fmul float %x, %y
  %b = fmul float %x, %y
  %r = call float @llvm.copysign.f32(float %a, float %b)
  ret float %r
}

; expect: valid
define float @tgt_merged(float noundef %x, float noundef %y) {
  %r = fmul float %x, %y
  ret float %r
}

define float @src_split(float noundef %x, float noundef %y) {
  %a = fmul float %x, %y
  %i = bitcast float %a to i32
  %d = xor i32 %i, %i
  %r = bitcast i32 %d to float
  ret float %r
}

; expect: invalid
define float @tgt_split(float noundef %x, float noundef %y) {
  %a = fmul float %x, %y
  %b = fmul float %x, %y
  %i = bitcast float %a to i32
  %j = bitcast float %b to i32
  %d = xor i32 %i, %j
  %r = bitcast i32 %d to float
  ret float %r
}
