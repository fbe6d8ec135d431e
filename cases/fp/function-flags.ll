; An attribute of the function lets a phi gain nsz.

define float @src_with(float noundef %x, i1 noundef %c) "no-signed-zeros-fp-math"="true" {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi float [ %x, %entry ], [ 1.0, %a ]
  ret float %r
}

; expect: valid
define float @tgt_with(float noundef %x, i1 noundef %c) "no-signed-zeros-fp-math"="true" {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi nsz float [ %x, %entry ], [ 1.0, %a ]
  ret float %r
}

define float @src_without(float noundef %x, i1 noundef %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi float [ %x, %entry ], [ 1.0, %a ]
  ret float %r
}

; expect: invalid
define float @tgt_without(float noundef %x, i1 noundef %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %r = phi nsz float [ %x, %entry ], [ 1.0, %a ]
  ret float %r
}
