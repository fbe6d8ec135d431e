; A callee whose definition is final stands for its body.

define i8 @twice(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define weak i8 @replaceable(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define void @set(ptr %p) {
  store i8 7, ptr %p
  call void @log()
  ret void
}

declare void @log()

define i8 @src_inlined(i8 %x) {
  %r = call i8 @twice(i8 %x)
  ret i8 %r
}

; expect: valid
define i8 @tgt_inlined(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_changed_constant(i8 %x) {
  %r = call i8 @twice(i8 %x)
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_changed_constant(i8 %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

define i8 @src_weak(i8 %x) {
  %r = call i8 @replaceable(i8 %x)
  ret i8 %r
}

; expect: invalid
define i8 @tgt_weak(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define void @src_with_effects(ptr %p) {
  call void @set(ptr %p)
  ret void
}

; expect: valid
define void @tgt_with_effects(ptr %p) {
  store i8 7, ptr %p
  call void @log()
  ret void
}

define void @src_effects_swapped(ptr %p) {
  call void @set(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_effects_swapped(ptr %p) {
  call void @log()
  store i8 7, ptr %p
  ret void
}
