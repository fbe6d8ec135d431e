; A load from an alloca outside its lifetime gives poison.

define i8 @src_used() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %v
}

; expect: invalid
define i8 @tgt_used() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @src_unused() {
  ret i8 0
}

; expect: valid
define i8 @tgt_unused() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 0
}
