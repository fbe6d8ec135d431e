; Variadic arguments are read in order, and a copy of the list has its own position.

declare void @print(i8, ...)

define i32 @src_copy_starts_over(i8 %n, ...) {
  %l = alloca [32 x i8], align 8
  %m = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  call void @llvm.va_copy.p0(ptr %m, ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %m, i32
  ret i32 %b
}

; expect: valid
define i32 @tgt_copy_starts_over(i8 %n, ...) {
  %l = alloca [32 x i8], align 8
  %m = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  %a = va_arg ptr %l, i32
  ret i32 %a
}

define i32 @src_list_advances(i8 %n, ...) {
  %l = alloca [32 x i8], align 8
  %m = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  call void @llvm.va_copy.p0(ptr %m, ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %l, i32
  ret i32 %b
}

; expect: invalid
define i32 @tgt_list_advances(i8 %n, ...) {
  %l = alloca [32 x i8], align 8
  %m = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %l)
  %a = va_arg ptr %l, i32
  ret i32 %a
}

define void @src_equal_extra(i32 %x) {
  %y = mul i32 %x, 2
  call void (i8, ...) @print(i8 0, i32 %y)
  ret void
}

; expect: valid
define void @tgt_equal_extra(i32 %x) {
  %y = shl i32 %x, 1
  call void (i8, ...) @print(i8 0, i32 %y)
  ret void
}

define void @src_other_extra(i32 %x) {
  %y = mul i32 %x, 2
  call void (i8, ...) @print(i8 0, i32 %y)
  ret void
}

; expect: invalid call
define void @tgt_other_extra(i32 %x) {
  %y = shl i32 %x, 2
  call void (i8, ...) @print(i8 0, i32 %y)
  ret void
}
