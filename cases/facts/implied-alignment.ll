; sret and allocalign each promise an alignment without saying `align`.

declare ptr @reserve(i64, i64 allocalign)

define void @src_sret(ptr sret({ i32, i32 }) %out) {
  store i32 7, ptr %out, align 1
  ret void
}

; expect: valid
define void @tgt_sret(ptr sret({ i32, i32 }) %out) {
  store i32 7, ptr %out, align 4
  ret void
}

define void @src_sret_no_more(ptr sret({ i32, i32 }) %out) {
  store i32 7, ptr %out, align 1
  ret void
}

; expect: invalid ub
define void @tgt_sret_no_more(ptr sret({ i32, i32 }) %out) {
  store i32 7, ptr %out, align 8
  ret void
}

define void @src_sret_packed(ptr sret({ i32, i32 }) align 1 %out) {
  store i32 7, ptr %out, align 1
  ret void
}

; expect: invalid ub
define void @tgt_sret_packed(ptr sret({ i32, i32 }) align 1 %out) {
  store i32 7, ptr %out, align 4
  ret void
}

define void @src_sret_loses_align(ptr sret({ i32, i32 }) align 1 %out) {
  store i32 7, ptr %out, align 1
  ret void
}

; expect: invalid ub
define void @tgt_sret_loses_align(ptr sret({ i32, i32 }) %out) {
  store i32 7, ptr %out, align 1
  ret void
}

define ptr @src_allocalign() {
  %p = call ptr @reserve(i64 10, i64 32)
  ret ptr %p
}

; expect: valid
define ptr @tgt_allocalign() {
  %p = call align 32 ptr @reserve(i64 10, i64 32)
  ret ptr %p
}

define ptr @src_allocalign_no_more() {
  %p = call ptr @reserve(i64 10, i64 32)
  ret ptr %p
}

; expect: invalid poison
define ptr @tgt_allocalign_no_more() {
  %p = call align 64 ptr @reserve(i64 10, i64 32)
  ret ptr %p
}
