; Negation moves through products and quotients, but through a sum only under nsz.

define float @src_product(float noundef %x, float noundef %y) {
  %p = fmul float %x, %y
  %r = fneg float %p
  ret float %r
}

; expect: valid
define float @tgt_product(float noundef %x, float noundef %y) {
  %n = fneg float %y
  %r = fmul float %n, %x
  ret float %r
}

define float @src_difference(float noundef %x, float noundef %y) {
  %d = fsub float %x, %y
  %r = fneg float %d
  ret float %r
}

; expect: invalid
define float @tgt_difference(float noundef %x, float noundef %y) {
  %r = fsub float %y, %x
  ret float %r
}

define float @src_difference_nsz(float noundef %x, float noundef %y) {
  %d = fsub float %x, %y
  %r = fneg nsz float %d
  ret float %r
}

; expect: valid
define float @tgt_difference_nsz(float noundef %x, float noundef %y) {
  %r = fsub nsz float %y, %x
  ret float %r
}

define float @src_nsz_gained(float noundef %x, float noundef %y) {
  %r = fadd float %x, %y
  ret float %r
}

; expect: invalid
define float @tgt_nsz_gained(float noundef %x, float noundef %y) {
  %r = fadd nsz float %x, %y
  ret float %r
}

define float @src_divisor_nsz(float noundef %x, float noundef %y) {
  %r = fdiv nsz float 1.0, 0.0
  ret float %r
}

; expect: valid
define float @tgt_divisor_nsz(float noundef %x, float noundef %y) {
  ret float 0xFFF0000000000000
}

define float @src_divisor(float noundef %x, float noundef %y) {
  %r = fdiv float 1.0, 0.0
  ret float %r
}

; expect: invalid
define float @tgt_divisor(float noundef %x, float noundef %y) {
  ret float 0xFFF0000000000000
}
