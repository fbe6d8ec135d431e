; A load may not sink below a release. A store may rise above one.

@g = global i32 0

define i32 @src_load_sunk(ptr %p) {
  %v = load i32, ptr %p
  fence release
  store atomic i32 1, ptr @g monotonic, align 4
  ret i32 %v
}

; expect: unknown a load that moves past a release
define i32 @tgt_load_sunk(ptr %p) {
  fence release
  %v = load i32, ptr %p
  store atomic i32 1, ptr @g monotonic, align 4
  ret i32 %v
}

define void @src_store_raised(ptr %p) {
  fence release
  store i32 1, ptr %p
  ret void
}

; expect: unknown a store that may have moved ahead of a release
define void @tgt_store_raised(ptr %p) {
  store i32 1, ptr %p
  fence release
  ret void
}
