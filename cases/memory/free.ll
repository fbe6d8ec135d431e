; The caller sees which of its objects are freed, and nothing of their contents.

declare void @free(ptr)

define void @src_store_before(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}

; expect: valid
define void @tgt_store_before(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @src_of_null(ptr %p) {
  call void @free(ptr null)
  ret void
}

; expect: valid
define void @tgt_of_null(ptr %p) {
  ret void
}

define void @src_dropped(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_dropped(ptr %p) {
  ret void
}

define void @src_twice(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; expect: invalid ub
define void @tgt_twice(ptr %p) {
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @src_added(ptr %p) {
  %v = load i8, ptr %p
  ret void
}

; expect: invalid
define void @tgt_added(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define i8 @src_load_sunk_past_null(ptr %p, ptr %q) {
  %r = load i8, ptr %q
  call void @free(ptr null)
  ret i8 %r
}

; expect: valid
define i8 @tgt_load_sunk_past_null(ptr %p, ptr %q) {
  call void @free(ptr null)
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src_load_sunk(ptr %p, ptr %q) {
  %r = load i8, ptr %q
  call void @free(ptr %p)
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_load_sunk(ptr %p, ptr %q) {
  call void @free(ptr %p)
  %r = load i8, ptr %q
  ret i8 %r
}
