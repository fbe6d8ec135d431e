; A plain load may sink below an acquire, but not rise above it.

define i32 @src_sunk(ptr %p) {
  %v = load i32, ptr %p
  fence acquire
  ret i32 %v
}

; expect: unknown past an acquire
define i32 @tgt_sunk(ptr %p) {
  fence acquire
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @src_raised(ptr %p) {
  fence acquire
  %v = load i32, ptr %p
  ret i32 %v
}

; expect: invalid
define i32 @tgt_raised(ptr %p) {
  %v = load i32, ptr %p
  fence acquire
  ret i32 %v
}
