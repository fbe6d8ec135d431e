; Only `speculatable` allows a call that the source does not make.

declare i8 @safe(i8) speculatable nounwind willreturn memory(none)
declare i8 @pure(i8) nounwind willreturn memory(none)

define i8 @src_safe(i1 %c, i8 noundef %x) {
  br i1 %c, label %yes, label %no
yes:
  %a = call i8 @safe(i8 %x)
  ret i8 %a
no:
  ret i8 0
}

; expect: valid
define i8 @tgt_safe(i1 %c, i8 noundef %x) {
  %a = call i8 @safe(i8 %x)
  %r = select i1 %c, i8 %a, i8 0
  ret i8 %r
}

define i8 @src_pure(i1 %c, i8 noundef %x) {
  br i1 %c, label %yes, label %no
yes:
  %a = call i8 @pure(i8 %x)
  ret i8 %a
no:
  ret i8 0
}

; expect: invalid
define i8 @tgt_pure(i1 %c, i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %r = select i1 %c, i8 %a, i8 0
  ret i8 %r
}
