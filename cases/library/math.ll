; What compilers fold of the math library.

declare double @exp2(double)
declare double @pow(double, double)
declare double @fmin(double, double)

define double @src_constant() {
  %r = call double @exp2(double 3.0)
  ret double %r
}

; expect: valid this machine
define double @tgt_constant() {
  ret double 8.0
}

define double @src_other_constant() {
  %r = call double @exp2(double 3.0)
  ret double %r
}

; expect: unknown
define double @tgt_other_constant() {
  ret double 9.0
}

define double @src_overflow() {
  %r = call double @exp2(double 5000.0)
  ret double %r
}

; expect: unknown
define double @tgt_overflow() {
  ret double 0x7FF0000000000000
}

define double @src_first_power(double noundef %x) {
  %r = call double @pow(double %x, double 1.0)
  ret double %r
}

; expect: valid round correctly
define double @tgt_first_power(double noundef %x) {
  ret double %x
}

define double @src_either_zero(double noundef %x, double noundef %y) {
  %r = call double @fmin(double %x, double %y)
  ret double %r
}

; expect: valid
define double @tgt_either_zero(double noundef %x, double noundef %y) {
  %r = call nsz double @llvm.minnum.f64(double %x, double %y)
  ret double %r
}

define double @src_spreads_nan(double noundef %x, double noundef %y) {
  %r = call double @fmin(double %x, double %y)
  ret double %r
}

; expect: invalid value
define double @tgt_spreads_nan(double noundef %x, double noundef %y) {
  %r = call nsz double @llvm.minimum.f64(double %x, double %y)
  ret double %r
}

define i1 @src_still_signals(float noundef %x) {
  %w = fpext float %x to double
  %m = call double @llvm.maxnum.f64(double %w, double 2.0)
  %r = fcmp ord double %m, 0.0
  ret i1 %r
}

; expect: valid
define i1 @tgt_still_signals(float noundef %x) {
  %m = call float @llvm.maxnum.f32(float %x, float 2.0)
  %r = fcmp ord float %m, 0.0
  ret i1 %r
}

define double @src_to_nearest() strictfp {
  %r = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 0.1, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret double %r
}

; expect: valid
define double @tgt_to_nearest() strictfp {
  ret double 1.1
}

define double @src_any_rounding() strictfp {
  %r = call double @llvm.experimental.constrained.fadd.f64(double 1.0, double 0.1, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret double %r
}

; expect: unknown
define double @tgt_any_rounding() strictfp {
  ret double 1.1
}
