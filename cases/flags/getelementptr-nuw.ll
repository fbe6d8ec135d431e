; A flag may be dropped, but not added.

define ptr @src_dropped(ptr %p, i64 %i) {
  %r = getelementptr nuw i32, ptr %p, i64 %i
  ret ptr %r
}

; expect: valid
define ptr @tgt_dropped(ptr %p, i64 %i) {
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_added(ptr %p, i64 %i) {
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

; expect: invalid poison
define ptr @tgt_added(ptr %p, i64 %i) {
  %r = getelementptr nuw i32, ptr %p, i64 %i
  ret ptr %r
}
