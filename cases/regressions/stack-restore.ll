; llvm.stackrestore ends the allocas that were made since the save.

define i8 @src_load_after() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.stackrestore(ptr %s)
  ret i8 %v
}

; expect: unknown what @llvm.stackrestore does
define i8 @tgt_load_after() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.stackrestore(ptr %s)
  %v = load i8, ptr %a
  ret i8 %v
}
