; An alloca with markers lives only between them.

define i8 @src_markers_dropped() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %r = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

; expect: valid
define i8 @tgt_markers_dropped() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @src_stored_before_start() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %r = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

; expect: invalid
define i8 @tgt_stored_before_start() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

define i8 @src_started_again() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_started_again() {
  ret i8 2
}

define i8 @src_still_alive() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_still_alive() {
  ret i8 2
}
