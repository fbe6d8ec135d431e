; The spare bits of an odd-width store are not zero, and only a store of its own type is sure to give it.

define void @src_widened(ptr %p, i1 noundef %b) {
  store i1 %b, ptr %p
  ret void
}

; expect: unknown changes its type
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

define void @src_stored_back(ptr %p, i1 noundef %b) {
  %v = load i12, ptr %p
  store i12 %v, ptr %p
  ret void
}

; expect: valid
define void @tgt_stored_back(ptr %p, i1 noundef %b) {
  ret void
}
