; Under reassoc equal polynomials are equal, and any other mismatch is unknown.

define float @src_strict(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %x, %y
  %r = fadd float %s, %z
  ret float %r
}

; expect: invalid
define float @tgt_strict(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %z, %y
  %r = fadd float %s, %x
  ret float %r
}

define float @src_allowed(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}

; expect: valid
define float @tgt_allowed(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %z, %y
  %r = fadd reassoc nsz float %s, %x
  ret float %r
}

define float @src_fast(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul fast float %x, %y
  %r = fmul fast float %s, %z
  ret float %r
}

; expect: valid
define float @tgt_fast(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul fast float %z, %y
  %r = fmul fast float %s, %x
  ret float %r
}

define float @src_factored(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc nsz float %x, %z
  %b = fmul reassoc nsz float %y, %z
  %r = fsub reassoc nsz float %a, %b
  ret float %r
}

; expect: valid
define float @tgt_factored(float noundef %x, float noundef %y, float noundef %z) {
  %d = fsub reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %d, %z
  ret float %r
}

define float @src_cancelled(float noundef %x, float noundef %y, float noundef %z) {
  %d = fsub reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %d, %x
  ret float %r
}

; expect: valid
define float @tgt_cancelled(float noundef %x, float noundef %y, float noundef %z) {
  %r = fneg reassoc nsz float %y
  ret float %r
}

define float @src_other_polynomial(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}

; expect: unknown reassoc
define float @tgt_other_polynomial(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %y
  ret float %r
}

define float @src_flags_dropped(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}

; expect: valid
define float @tgt_flags_dropped(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %y, %x
  %r = fadd float %s, %z
  ret float %r
}

define float @src_unearned(float noundef %x, float noundef %y, float noundef %z) {
  %r = fadd float %x, %y
  ret float %r
}

; expect: unknown which the source lacks
define float @tgt_unearned(float noundef %x, float noundef %y, float noundef %z) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

define float @src_moved(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd contract float %x, %y
  %r = fmul float %s, %z
  ret float %r
}

; expect: unknown which the source lacks
define float @tgt_moved(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %x, %y
  %r = fmul contract float %s, %z
  ret float %r
}

define float @src_reciprocal(float noundef %x, float noundef %y, float noundef %z) {
  %r = fdiv arcp float %x, 5.0
  ret float %r
}

; expect: valid
define float @tgt_reciprocal(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul arcp float %x, 0x3FC99999A0000000
  ret float %r
}
