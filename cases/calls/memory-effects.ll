; A callee touches only the memory that its attributes allow.

@g = global i8 0

declare void @f(ptr)

define i8 @src_only_arguments() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @f(ptr %a) memory(argmem: readwrite)
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: valid
define i8 @tgt_only_arguments() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @f(ptr %a) memory(argmem: readwrite)
  ret i8 1
}

define i8 @src_only_inaccessible() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @f(ptr %a) memory(inaccessiblemem: readwrite)
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: valid
define i8 @tgt_only_inaccessible() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @f(ptr %a) memory(inaccessiblemem: readwrite)
  ret i8 1
}

define i8 @src_anything() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @f(ptr %a)
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: invalid
define i8 @tgt_anything() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @f(ptr %a)
  ret i8 1
}

define void @src_cannot_read() {
  store i8 1, ptr @g
  call void @f(ptr null) nounwind memory(write)
  store i8 2, ptr @g
  ret void
}

; expect: valid
define void @tgt_cannot_read() {
  call void @f(ptr null) nounwind memory(write)
  store i8 2, ptr @g
  ret void
}

define void @src_may_read() {
  store i8 1, ptr @g
  call void @f(ptr null) nounwind memory(readwrite)
  store i8 2, ptr @g
  ret void
}

; expect: invalid call
define void @tgt_may_read() {
  call void @f(ptr null) nounwind memory(readwrite)
  store i8 2, ptr @g
  ret void
}

define i8 @src_readonly_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr captures(none) readonly %a)
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_readonly_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr captures(none) readonly %a)
  ret i8 1
}

define i8 @src_written_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr captures(none) %a)
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: invalid
define i8 @tgt_written_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr captures(none) %a)
  ret i8 1
}
