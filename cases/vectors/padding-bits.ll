; The spare bits of an odd-width store are not zero.

define void @src_widened(ptr %p, i1 noundef %b) {
  store i1 %b, ptr %p
  ret void
}

; expect: valid
define void @tgt_widened(ptr %p, i1 noundef %b) {
  %w = zext i1 %b to i8
  store i8 %w, ptr %p
  ret void
}

define void @src_narrowed(ptr %p, i1 noundef %b) {
  %w = zext i1 %b to i8
  store i8 %w, ptr %p
  ret void
}

; expect: invalid
define void @tgt_narrowed(ptr %p, i1 noundef %b) {
  store i1 %b, ptr %p
  ret void
}
