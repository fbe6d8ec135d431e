; Inlining must make the copy that `byval` stood for.

define i8 @bump(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

define i8 @src_copy_unwritten(ptr %p) {
  %r = call i8 @bump(ptr byval(i8) %p)
  ret i8 %r
}

; expect: valid
define i8 @tgt_copy_unwritten(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_original_written(ptr %p) {
  %r = call i8 @bump(ptr byval(i8) %p)
  ret i8 %r
}

; expect: invalid
define i8 @tgt_original_written(ptr %p) {
  %r = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %r
}
