; An argument cannot point into the function's own stack, and unescaped allocas are not compared.

declare void @keep(ptr)

define i8 @src_argument(ptr %p) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep(ptr %a)
  store i8 3, ptr %a
  %q = getelementptr i8, ptr %p, i64 0
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_argument(ptr %p) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep(ptr %a)
  store i8 3, ptr %a
  %q = getelementptr i8, ptr %p, i64 0
  store i8 2, ptr %q
  ret i8 3
}

define i8 @src_loaded_after_escape(ptr %p) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep(ptr %a)
  store i8 3, ptr %a
  %q = load ptr, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_loaded_after_escape(ptr %p) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep(ptr %a)
  store i8 3, ptr %a
  %q = load ptr, ptr %p
  store i8 2, ptr %q
  ret i8 3
}

define void @src_unescaped_dropped(i1 %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 0, ptr %a
  store i8 0, ptr %b
  call void @keep(ptr %a)
  call void @keep(ptr %a)
  ret void
}

; expect: valid
define void @tgt_unescaped_dropped(i1 %c) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @keep(ptr %a)
  call void @keep(ptr %a)
  ret void
}
