; Conversions are exact while the digits fit.

define float @src_narrowed(float noundef %x, float noundef %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %p = fmul double %a, %b
  %r = fptrunc double %p to float
  ret float %r
}

; expect: valid
define float @tgt_narrowed(float noundef %x, float noundef %y) {
  %r = fmul float %x, %y
  ret float %r
}

define float @src_narrowed_ninf(float noundef %x, float noundef %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %p = fmul ninf double %a, %b
  %r = fptrunc double %p to float
  ret float %r
}

; expect: invalid poison
define float @tgt_narrowed_ninf(float noundef %x, float noundef %y) {
  %r = fmul ninf float %x, %y
  ret float %r
}

define float @src_through_double(float noundef %x, float noundef %y) {
  %d = fpext float %x to double
  %r = fptrunc double %d to float
  ret float %r
}

; expect: valid
define float @tgt_through_double(float noundef %x, float noundef %y) {
  ret float %x
}

define float @src_through_half(float noundef %x, float noundef %y) {
  %h = fptrunc float %x to half
  %r = fpext half %h to float
  ret float %r
}

; expect: invalid
define float @tgt_through_half(float noundef %x, float noundef %y) {
  ret float %x
}

define float @src_through_x87(float noundef %x, float noundef %y) {
  %a = fpext float %x to x86_fp80
  %b = fpext float %y to x86_fp80
  %s = fdiv x86_fp80 %a, %b
  %r = fptrunc x86_fp80 %s to float
  ret float %r
}

; expect: valid
define float @tgt_through_x87(float noundef %x, float noundef %y) {
  %r = fdiv float %x, %y
  ret float %r
}

define i16 @src_short_integer(i16 noundef %n) {
  %f = sitofp i16 %n to float
  %r = fptosi float %f to i16
  ret i16 %r
}

; expect: valid
define i16 @tgt_short_integer(i16 noundef %n) {
  ret i16 %n
}

define i32 @src_long_integer(i32 noundef %n) {
  %f = sitofp i32 %n to float
  %r = fptosi float %f to i32
  ret i32 %r
}

; expect: invalid
define i32 @tgt_long_integer(i32 noundef %n) {
  ret i32 %n
}

define i1 @src_compared(i32 %n) {
  %f = sitofp i32 %n to double
  %r = fcmp olt double %f, 2.5
  ret i1 %r
}

; expect: valid
define i1 @tgt_compared(i32 %n) {
  %r = icmp slt i32 %n, 3
  ret i1 %r
}

define i1 @src_compared_wrongly(i32 %n) {
  %f = sitofp i32 %n to double
  %r = fcmp olt double %f, 2.5
  ret i1 %r
}

; expect: invalid
define i1 @tgt_compared_wrongly(i32 %n) {
  %r = icmp slt i32 %n, 2
  ret i1 %r
}

define i8 @src_saturated(float %x) {
  %r = fptosi float %x to i8
  ret i8 %r
}

; expect: valid
define i8 @tgt_saturated(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}

define i8 @src_unsaturated(float %x) {
  %r = call i8 @llvm.fptosi.sat.i8.f32(float %x)
  ret i8 %r
}

; expect: invalid poison
define i8 @tgt_unsaturated(float %x) {
  %r = fptosi float %x to i8
  ret i8 %r
}
