; A library function has its meaning, unless that is turned off.

@text = constant [4 x i8] c"abc\00"

declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @abs(i32)
declare ptr @memset(ptr, i32, i64)
declare i32 @puts(ptr)

define i64 @src_strlen() {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}

; expect: valid
define i64 @tgt_strlen() {
  ret i64 3
}

define i64 @src_strlen_counts_the_nul() {
  %r = call i64 @strlen(ptr @text)
  ret i64 %r
}

; expect: invalid value
define i64 @tgt_strlen_counts_the_nul() {
  ret i64 4
}

define i64 @src_nobuiltin() {
  %r = call i64 @strlen(ptr @text) nobuiltin
  ret i64 %r
}

; expect: invalid
define i64 @tgt_nobuiltin() {
  ret i64 3
}

define i1 @src_memcmp_unsigned(ptr %p, ptr %q) {
  %c = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

; expect: valid
define i1 @tgt_memcmp_unsigned(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp ult i8 %a, %b
  ret i1 %r
}

define i1 @src_memcmp_signed(ptr %p, ptr %q) {
  %c = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_memcmp_signed(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp slt i8 %a, %b
  ret i1 %r
}

define i32 @src_abs(i32 noundef %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

; expect: valid
define i32 @tgt_abs(i32 noundef %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

define i32 @src_abs_dropped(i32 noundef %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_abs_dropped(i32 noundef %x) {
  ret i32 %x
}

define ptr @src_memset(ptr %p) {
  %r = call ptr @memset(ptr %p, i32 257, i64 2)
  ret ptr %r
}

; expect: valid
define ptr @tgt_memset(ptr %p) {
  store i16 257, ptr %p, align 1
  ret ptr %p
}

define ptr @src_memset_once(ptr %p) {
  %r = call ptr @memset(ptr %p, i32 257, i64 2)
  ret ptr %r
}

; expect: invalid memory
define ptr @tgt_memset_once(ptr %p) {
  store i16 1, ptr %p, align 1
  ret ptr %p
}

define void @src_promised(ptr %p) {
  call i32 @puts(ptr %p)
  ret void
}

; expect: valid
define void @tgt_promised(ptr %p) {
  call i32 @puts(ptr nonnull dereferenceable(1) %p) nounwind
  ret void
}

define void @src_not_promised(ptr %p) {
  call i32 @puts(ptr %p) nobuiltin
  ret void
}

; expect: invalid
define void @tgt_not_promised(ptr %p) {
  call i32 @puts(ptr nonnull dereferenceable(1) %p) nounwind nobuiltin
  ret void
}
