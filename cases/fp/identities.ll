; Identities hold only if they do for both zeros, infinities and NaNs.

define float @src_minus_zero(float noundef %x) {
  %r = fadd float %x, -0.0
  ret float %r
}

; expect: valid
define float @tgt_minus_zero(float noundef %x) {
  ret float %x
}

define float @src_plus_zero(float noundef %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

; expect: invalid
define float @tgt_plus_zero(float noundef %x) {
  ret float %x
}

define float @src_plus_zero_nsz(float noundef %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}

; expect: valid
define float @tgt_plus_zero_nsz(float noundef %x) {
  ret float %x
}

define float @src_times_one(float noundef %x) {
  %r = fmul float %x, 1.0
  ret float %r
}

; expect: valid
define float @tgt_times_one(float noundef %x) {
  ret float %x
}

define float @src_times_one_added(float noundef %x) {
  ret float %x
}

; expect: invalid
define float @tgt_times_one_added(float noundef %x) {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @src_itself_nnan(float noundef %x) {
  %r = fsub nnan float %x, %x
  ret float %r
}

; expect: valid
define float @tgt_itself_nnan(float noundef %x) {
  ret float 0.0
}

define float @src_itself(float noundef %x) {
  %r = fsub float %x, %x
  ret float %r
}

; expect: invalid
define float @tgt_itself(float noundef %x) {
  ret float 0.0
}

define float @src_times_zero_flags(float noundef %x) {
  %r = fmul nnan nsz float %x, 0.0
  ret float %r
}

; expect: valid
define float @tgt_times_zero_flags(float noundef %x) {
  ret float 0.0
}

define float @src_times_zero_nnan(float noundef %x) {
  %r = fmul nnan float %x, 0.0
  ret float %r
}

; expect: invalid
define float @tgt_times_zero_nnan(float noundef %x) {
  ret float 0.0
}

define float @src_quarter(float noundef %x) {
  %r = fdiv float %x, 4.0
  ret float %r
}

; expect: valid
define float @tgt_quarter(float noundef %x) {
  %r = fmul float %x, 0.25
  ret float %r
}

define float @src_fifth(float noundef %x) {
  %r = fdiv float %x, 5.0
  ret float %r
}

; expect: invalid
define float @tgt_fifth(float noundef %x) {
  %r = fmul float %x, 0x3FC99999A0000000
  ret float %r
}

define float @src_negation(float noundef %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

; expect: valid
define float @tgt_negation(float noundef %x) {
  %r = fneg float %x
  ret float %r
}

define float @src_negation_undone(float noundef %x) {
  %r = fneg float %x
  ret float %r
}

; expect: invalid
define float @tgt_negation_undone(float noundef %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

define float @src_floor_twice(float noundef %x) {
  %a = call float @llvm.floor.f32(float %x)
  %r = call float @llvm.rint.f32(float %a)
  ret float %r
}

; expect: valid
define float @tgt_floor_twice(float noundef %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

define float @src_round_is_not_rint(float noundef %x) {
  %r = call float @llvm.round.f32(float %x)
  ret float %r
}

; expect: invalid
define float @tgt_round_is_not_rint(float noundef %x) {
  %r = call float @llvm.rint.f32(float %x)
  ret float %r
}

define float @src_root_of_square(float noundef %x) {
  %a = fmul nnan float %x, %x
  %r = call float @llvm.sqrt.f32(float %a)
  ret float %r
}

; expect: invalid
define float @tgt_root_of_square(float noundef %x) {
  %r = call float @llvm.fabs.f32(float %x)
  ret float %r
}
