; Each differs only in what is not modelled, or in what the LangRef leaves open.

declare ptr @memrchr(ptr, i32, i64)
declare ptr @__memset_chk(ptr, i32, i64, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare void @show(ptr)

define ptr @src_library_needs(ptr %text) {
  %r = call ptr @memrchr(ptr %text, i32 47, i64 6)
  ret ptr %r
}

; expect: unknown needs of its arguments
define ptr @tgt_library_needs(ptr %text) {
  %r = call ptr @memrchr(ptr dereferenceable(6) %text, i32 47, i64 6)
  ret ptr %r
}

define void @src_library_and_tail(i64 %room) {
  %line = alloca [8 x i8]
  store i8 1, ptr %line
  tail call ptr @__memset_chk(ptr %line, i32 0, i64 4, i64 %room)
  call void @show(ptr %line)
  ret void
}

; expect: unknown __memset_chk
define void @tgt_library_and_tail(i64 %room) {
  %line = alloca [8 x i8]
  tail call ptr @__memset_chk(ptr %line, i32 0, i64 4, i64 %room)
  call void @show(ptr %line)
  ret void
}

define i1 @src_scan_of_undef(i8 %x, ptr %other) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %order = call i32 @memcmp(ptr %slot, ptr %other, i64 1)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

; expect: unknown undef
define i1 @tgt_scan_of_undef(i8 %x, ptr %other) {
  %y = load i8, ptr %other
  %same = icmp eq i8 %x, %y
  ret i1 %same
}

define void @src_volatile_fill() {
  %port = alloca i16
  call void @llvm.memset.p0.i64(ptr %port, i8 1, i64 2, i1 true)
  ret void
}

; expect: unknown volatile copy or fill
define void @tgt_volatile_fill() {
  %port = alloca i16
  store volatile i16 257, ptr %port, align 1
  ret void
}

define void @src_volatile_fill_dropped(ptr %port) {
  call void @llvm.memset.p0.i64(ptr %port, i8 1, i64 2, i1 true)
  ret void
}

; expect: invalid
define void @tgt_volatile_fill_dropped(ptr %port) {
  store i16 257, ptr %port, align 1
  ret void
}

define i8 @src_round_trip(ptr %p) {
  %number = ptrtoint ptr %p to i64
  %back = inttoptr i64 %number to ptr
  %r = load i8, ptr %back
  ret i8 %r
}

; expect: unknown inttoptr
define i8 @tgt_round_trip(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
