; A pointer may be in bounds of an object that has been freed.

define noundef ptr @src_loaded(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}

; expect: invalid ub
define noundef ptr @tgt_loaded(ptr %p) {
  %v = load i8, ptr %p
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}

define noundef ptr @src_nonnull(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}

; expect: valid
define noundef nonnull ptr @tgt_nonnull(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}
