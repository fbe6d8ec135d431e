; An allocation is no event, and the caller sees its size and contents.

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)

define void @src_unused() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  ret void
}

; expect: valid
define void @tgt_unused() {
  ret void
}

define void @src_nobuiltin() {
  %p = call ptr @malloc(i64 4) nobuiltin
  call void @free(ptr %p) nobuiltin
  ret void
}

; expect: invalid
define void @tgt_nobuiltin() {
  ret void
}

define ptr @src_zeroed() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; expect: valid
define ptr @tgt_zeroed() {
  %p = call ptr @calloc(i64 1, i64 4)
  ret ptr %p
}

define ptr @src_no_longer_zeroed() {
  %p = call ptr @calloc(i64 1, i64 4)
  ret ptr %p
}

; expect: invalid
define ptr @tgt_no_longer_zeroed() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define ptr @src_smaller() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; expect: invalid
define ptr @tgt_smaller() {
  %p = call ptr @malloc(i64 2)
  ret ptr %p
}

define ptr @src_realloc_of_null() {
  %p = call ptr @realloc(ptr null, i64 4)
  ret ptr %p
}

; expect: valid
define ptr @tgt_realloc_of_null() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define i8 @src_calloc_read() {
  %p = call ptr @calloc(i64 1, i64 4)
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_calloc_read() {
  ret i8 0
}

define i8 @src_realloc_keeps_bytes(ptr %p) {
  store i8 7, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_realloc_keeps_bytes(ptr %p) {
  store i8 7, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 7
}

define i8 @src_aligned() {
  %p = call ptr @aligned_alloc(i64 32, i64 64)
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_aligned() {
  %p = call ptr @aligned_alloc(i64 32, i64 64)
  %ok = icmp ne ptr %p, null
  br i1 %ok, label %yes, label %no
yes:
  store i8 1, ptr %p, align 32
  br label %no
no:
  ret i8 1
}
