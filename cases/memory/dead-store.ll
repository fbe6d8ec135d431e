; A store is dead only if all its bytes are overwritten.

define void @src_whole(ptr %p) {
  store i32 -1, ptr %p
  store i32 2, ptr %p
  ret void
}

; expect: valid
define void @tgt_whole(ptr %p) {
  store i32 2, ptr %p
  ret void
}

define void @src_in_part(ptr %p) {
  store i32 -1, ptr %p
  store i16 2, ptr %p
  ret void
}

; expect: invalid memory
define void @tgt_in_part(ptr %p) {
  store i16 2, ptr %p
  ret void
}
