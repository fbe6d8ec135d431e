; Inline assembly is an event with `sideeffect`, and otherwise as its attributes say.

define void @src_unused(i32 %x) {
  %r = call i32 asm "bswap %eax", "=r,0"(i32 %x) nounwind willreturn memory(none)
  ret void
}

; expect: valid
define void @tgt_unused(i32 %x) {
  ret void
}

define void @src_side_effect(i32 %x) {
  %r = call i32 asm sideeffect "bswap %eax", "=r,0"(i32 %x) nounwind willreturn memory(none)
  ret void
}

; expect: invalid call
define void @tgt_side_effect(i32 %x) {
  ret void
}

define void @src_marker_dropped() {
  call void @llvm.sideeffect()
  ret void
}

; expect: invalid call
define void @tgt_marker_dropped() {
  ret void
}
