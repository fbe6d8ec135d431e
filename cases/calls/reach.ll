; A callee reaches a private object only once that has escaped.

@slot = global ptr null

declare void @f()
declare void @keep(ptr)
declare void @look(ptr captures(none))

define i8 @src_not_captured() {
  %a = alloca i8
  call void @look(ptr %a)
  store i8 1, ptr %a
  call void @f()
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_not_captured() {
  %a = alloca i8
  call void @look(ptr %a)
  store i8 1, ptr %a
  call void @f()
  ret i8 1
}

define i8 @src_captured() {
  %a = alloca i8
  call void @keep(ptr %a)
  store i8 1, ptr %a
  call void @f()
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: invalid
define i8 @tgt_captured() {
  %a = alloca i8
  call void @keep(ptr %a)
  store i8 1, ptr %a
  call void @f()
  ret i8 1
}

define i8 @src_stored_in_global() {
  %a = alloca i8
  store ptr %a, ptr @slot
  store i8 1, ptr %a
  call void @f()
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: invalid
define i8 @tgt_stored_in_global() {
  %a = alloca i8
  store ptr %a, ptr @slot
  store i8 1, ptr %a
  call void @f()
  ret i8 1
}

define i8 @src_stored_in_private() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @f()
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_stored_in_private() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @f()
  ret i8 1
}

define i8 @src_stored_in_escaped() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @keep(ptr %b)
  store i8 1, ptr %a
  call void @f()
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: invalid
define i8 @tgt_stored_in_escaped() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @keep(ptr %b)
  store i8 1, ptr %a
  call void @f()
  ret i8 1
}

define i8 @src_tail_call() {
  %a = alloca i8
  call void @keep(ptr %a)
  store i8 1, ptr %a
  tail call void @f()
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_tail_call() {
  %a = alloca i8
  call void @keep(ptr %a)
  store i8 1, ptr %a
  tail call void @f()
  ret i8 1
}

define i8 @src_escapes_later() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f()
  %r = load i8, ptr %a
  call void @keep(ptr %a)
  ret i8 %r
}

; expect: valid
define i8 @tgt_escapes_later() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f()
  call void @keep(ptr %a)
  ret i8 1
}
