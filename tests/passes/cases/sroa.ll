; lacks: alloca
define i32 @fields(i32 %x) {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  store i32 1, ptr %a
  store i32 %x, ptr %b
  %r = load i32, ptr %b
  ret i32 %r
}

; lacks: alloca
; has: shl
define i64 @packed(i32 %x, i32 %y) {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %r = load i64, ptr %a, align 8
  ret i64 %r
}

; lacks: alloca
; has: lshr
define float @unpacked(i64 %x) {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  store i64 %x, ptr %a, align 8
  %r = load float, ptr %b
  ret float %r
}

; lacks: alloca
define i32 @copied_in(ptr %p) {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %p, i64 8, i1 false)
  %r = load i32, ptr %b
  ret i32 %r
}

; lacks: alloca
; has: store i32 undef
define void @copied_out(ptr %p, i32 %x) {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  store i32 %x, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %a, i64 8, i1 false)
  ret void
}

; unchanged
define void @passed_through(ptr %p, ptr %q) {
  %a = alloca i64, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %q, ptr align 4 %a, i64 8, i1 false)
  ret void
}

; has: ret i32 16843009
define i32 @filled() {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 8, i1 false)
  %r = load i32, ptr %b
  ret i32 %r
}

; lacks: alloca
define i32 @aggregate({ i32, i32 } %x) {
  %a = alloca { i32, i32 }, align 8
  %b = getelementptr i8, ptr %a, i64 4
  store { i32, i32 } %x, ptr %a
  %r = load i32, ptr %b
  ret i32 %r
}

; unchanged
define i64 @pointer_as_number(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load i64, ptr %a
  ret i64 %r
}
