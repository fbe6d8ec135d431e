; A copy of a string is a scan and then a copy of bytes.

@hello = constant [6 x i8] c"hello\00"

declare ptr @stpcpy(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @__strcpy_chk(ptr, ptr, i64)

define ptr @src_end(ptr noundef %d) {
  %r = call ptr @stpcpy(ptr %d, ptr @hello)
  ret ptr %r
}

; expect: valid
define ptr @tgt_end(ptr noundef %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @hello, i64 6, i1 false)
  %r = getelementptr inbounds i8, ptr %d, i64 5
  ret ptr %r
}

define ptr @src_no_zero(ptr noundef %d) {
  %r = call ptr @stpcpy(ptr %d, ptr @hello)
  ret ptr %r
}

; expect: unknown
define ptr @tgt_no_zero(ptr noundef %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @hello, i64 5, i1 false)
  %r = getelementptr inbounds i8, ptr %d, i64 5
  ret ptr %r
}

define ptr @src_checked(ptr noundef %d) {
  %r = call ptr @__strcpy_chk(ptr %d, ptr @hello, i64 6)
  ret ptr %r
}

; expect: valid
define ptr @tgt_checked(ptr noundef %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @hello, i64 6, i1 false)
  ret ptr %d
}

define ptr @src_check_fails(ptr noundef %d) {
  %r = call ptr @__strcpy_chk(ptr %d, ptr @hello, i64 5)
  ret ptr %r
}

; expect: unknown
define ptr @tgt_check_fails(ptr noundef %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @hello, i64 6, i1 false)
  ret ptr %d
}

define ptr @src_cut(ptr noundef %d) {
  %r = call ptr @strncpy(ptr %d, ptr @hello, i64 3)
  ret ptr %r
}

; expect: valid
define ptr @tgt_cut(ptr noundef %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @hello, i64 3, i1 false)
  ret ptr %d
}
