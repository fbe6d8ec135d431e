declare void @keep(ptr)

; has: phi i8
; lacks: alloca
define i8 @joined(i1 %c, i8 %x) {
  %a = alloca i8
  store i8 1, ptr %a
  br i1 %c, label %side, label %join
side:
  store i8 %x, ptr %a
  br label %join
join:
  %r = load i8, ptr %a
  ret i8 %r
}

; has: ret i8 undef
define i8 @restarted(i8 %x) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 %x, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}

; unchanged
define i8 @escaped() {
  %a = alloca i8
  call void @keep(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}
