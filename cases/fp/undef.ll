; What depends on undef is computed anew on each use.

define float @src_doubled(float %x, i1 %c) {
  %r = fadd float %x, %x
  ret float %r
}

; expect: valid
define float @tgt_doubled(float %x, i1 %c) {
  %r = fmul float %x, 2.0
  ret float %r
}

define float @src_read_twice(float %x, i1 %c) {
  %r = fmul float %x, 2.0
  ret float %r
}

; expect: invalid
define float @tgt_read_twice(float %x, i1 %c) {
  %r = fadd float %x, %x
  ret float %r
}

define float @src_literal(float %x, i1 %c) {
  %r = fmul float undef, 1.0
  ret float %r
}

; expect: valid
define float @tgt_literal(float %x, i1 %c) {
  ret float undef
}

define float @src_converted(float %x, i1 %c) {
  %r = uitofp i8 undef to float
  ret float %r
}

; expect: invalid
define float @tgt_converted(float %x, i1 %c) {
  ret float undef
}

define float @src_zeros_of_arms(float %x, i1 %c) {
  %s = select nsz i1 %c, float %x, float 1.0
  %r = fneg float %s
  ret float %r
}

; expect: valid
define float @tgt_zeros_of_arms(float %x, i1 %c) {
  %n = fneg nsz float %x
  %r = select nsz i1 %c, float %n, float -1.0
  ret float %r
}
