; A `captures(none)` argument may be another block that holds the same.

declare void @use(ptr)

define void @src_same_contents() {
  %a = alloca i32
  %b = alloca i32
  store i32 5, ptr %a
  store i32 5, ptr %b
  call void @use(ptr captures(none) %b)
  ret void
}

; expect: valid
define void @tgt_same_contents() {
  %a = alloca i32, align 4
  store i32 5, ptr %a
  call void @use(ptr captures(none) %a)
  ret void
}

define void @src_other_contents() {
  %a = alloca i32
  %b = alloca i32
  store i32 5, ptr %a
  store i32 5, ptr %b
  call void @use(ptr captures(none) %b)
  ret void
}

; expect: invalid call
define void @tgt_other_contents() {
  %a = alloca i32, align 4
  store i32 6, ptr %a
  call void @use(ptr captures(none) %a)
  ret void
}

define void @src_smaller() {
  %a = alloca i32
  %b = alloca i32
  store i32 5, ptr %a
  store i32 5, ptr %b
  call void @use(ptr captures(none) %b)
  ret void
}

; expect: invalid
define void @tgt_smaller() {
  %a = alloca i16, align 4
  store i16 5, ptr %a
  call void @use(ptr captures(none) %a)
  ret void
}

define void @src_initializes() {
  %a = alloca i32
  store i32 5, ptr %a
  call void @use(ptr captures(none) initializes((0, 4)) %a)
  ret void
}

; expect: valid
define void @tgt_initializes() {
  %a = alloca i32
  store i32 6, ptr %a
  call void @use(ptr captures(none) initializes((0, 4)) %a)
  ret void
}

define void @src_initializes_half() {
  %a = alloca i32
  store i32 5, ptr %a
  call void @use(ptr captures(none) initializes((2, 4)) %a)
  ret void
}

; expect: invalid call
define void @tgt_initializes_half() {
  %a = alloca i32
  store i32 6, ptr %a
  call void @use(ptr captures(none) initializes((2, 4)) %a)
  ret void
}

define void @src_writeonly() {
  %a = alloca i32
  store i32 5, ptr %a
  call void @use(ptr captures(none) writeonly %a)
  ret void
}

; expect: valid
define void @tgt_writeonly() {
  %a = alloca i32
  store i32 6, ptr %a
  call void @use(ptr captures(none) writeonly %a)
  ret void
}
