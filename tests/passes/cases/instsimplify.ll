; has: ret i8 %x
define i8 @neutral(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %b = sub i8 %a, %y
  %c = mul i8 %b, 1
  %r = or i8 %c, 0
  ret i8 %r
}

; has: ret i1 true
define i1 @known_sign(i8 %x) {
  %w = zext nneg i8 %x to i16
  %h = and i16 %w, 255
  %r = icmp ult i16 %h, 128
  ret i1 %r
}

; has: ret i1 %a
define i1 @implied(i8 %x) {
  %a = icmp ult i8 %x, 4
  %b = icmp slt i8 %x, 9
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; has: ret i8 %x
define i8 @member(i8 %x) {
  %a = insertvalue { i8, i8 } poison, i8 %x, 0
  %b = insertvalue { i8, i8 } %a, i8 1, 1
  %r = extractvalue { i8, i8 } %b, 0
  ret i8 %r
}

; has: ret float %x
define float @times_one(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}

; unchanged
define float @plus_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

; unchanged
define i8 @poison_or_undef(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}

; has: ret i8 %x
define i8 @defined_or_undef(i1 %c, i8 noundef %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}

; unchanged
define ptr @equal_pointers(ptr %p, ptr %q) {
  %t = icmp eq ptr %p, %q
  %r = select i1 %t, ptr %p, ptr %q
  ret ptr %r
}
