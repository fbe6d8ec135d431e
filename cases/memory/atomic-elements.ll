; Copies and fills of atomic elements write what the plain ones do, and may not tear or become plain.

declare void @llvm.memset.element.unordered.atomic.p0.i64(ptr, i8, i64, i32)

define void @src_overwritten(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 1, i64 8, i32 4)
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 2, i64 16, i32 4)
  ret void
}

; expect: valid
define void @tgt_overwritten(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 2, i64 16, i32 4)
  ret void
}

define void @src_not_overwritten(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 1, i64 16, i32 4)
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 2, i64 8, i32 4)
  ret void
}

; expect: unknown
define void @tgt_not_overwritten(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 2, i64 8, i32 4)
  ret void
}

define void @src_as_a_store(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 4, i32 4)
  ret void
}

; expect: valid
define void @tgt_as_a_store(ptr %p) {
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}

define void @src_as_a_plain_store(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 4, i32 4)
  ret void
}

; expect: unknown
define void @tgt_as_a_plain_store(ptr %p) {
  store i32 0, ptr %p, align 4
  ret void
}

define void @src_smaller_elements(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 8, i32 4)
  ret void
}

; expect: unknown
define void @tgt_smaller_elements(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 8, i32 2)
  ret void
}

define void @src_torn_store(ptr %p) {
  store atomic i16 0, ptr %p unordered, align 2
  ret void
}

; expect: unknown split
define void @tgt_torn_store(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store atomic i8 0, ptr %p unordered, align 2
  store atomic i8 0, ptr %q unordered, align 1
  ret void
}

define void @src_odd_length(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 6, i1 false)
  ret void
}

; expect: unknown
define void @tgt_odd_length(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 6, i32 4)
  ret void
}
