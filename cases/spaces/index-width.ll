; Offsets wrap at the width that the data layout gives their space.

target datalayout = "p1:16:16"

define ptr addrspace(1) @src_wraps(ptr addrspace(1) %p) {
  %r = getelementptr i8, ptr addrspace(1) %p, i64 65536
  ret ptr addrspace(1) %r
}

; expect: valid
define ptr addrspace(1) @tgt_wraps(ptr addrspace(1) %p) {
  ret ptr addrspace(1) %p
}

define ptr @src_moves(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 65536
  ret ptr %r
}

; expect: invalid value
define ptr @tgt_moves(ptr %p) {
  ret ptr %p
}
