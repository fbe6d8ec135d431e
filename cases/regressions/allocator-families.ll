; Memory goes back to the family of allocators that it came from.

declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @na(i64) allockind("alloc,uninitialized") allocsize(0) nounwind "alloc-family"="x"
declare void @nf(ptr allocptr) allockind("free") nounwind "alloc-family"="x"

define ptr @src_allocation() {
  %a = call ptr @na(i64 4)
  ret ptr %a
}

; expect: unknown an allocator of another family
define ptr @tgt_allocation() {
  %a = call ptr @malloc(i64 4)
  ret ptr %a
}

define void @src_release(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; expect: unknown an allocator of another family
define void @tgt_release(ptr %p) {
  call void @nf(ptr %p)
  ret void
}
