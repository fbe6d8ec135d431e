; The functions of libm give what their intrinsics do.

declare double @floor(double)
declare double @fmin(double, double)

define double @src_floor(double noundef %x) {
  %r = call double @floor(double %x)
  ret double %r
}

; expect: valid
define double @tgt_floor(double noundef %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

define double @src_truncated(double noundef %x) {
  %r = call double @floor(double %x)
  ret double %r
}

; expect: invalid value
define double @tgt_truncated(double noundef %x) {
  %r = call double @llvm.trunc.f64(double %x)
  ret double %r
}
