; Two stores are merged in the order of the data layout.

target datalayout = "E"

define void @src_in_order(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}

; expect: valid
define void @tgt_in_order(ptr %p) {
  store i16 258, ptr %p, align 1
  ret void
}

define void @src_swapped(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}

; expect: invalid memory
define void @tgt_swapped(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}

define void @src_aligned(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}

; expect: invalid ub
define void @tgt_aligned(ptr %p) {
  store i16 258, ptr %p, align 2
  ret void
}
