; Offsets are never narrowed: these two differ only past 4 GiB.

define i8 @src_kept(ptr %p, i64 noundef %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_kept(ptr %p, i64 noundef %i) {
  %j = sub i64 0, %i
  %k = sub i64 0, %j
  %q = getelementptr i8, ptr %p, i64 %k
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src_truncated(ptr %p, i64 noundef %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: invalid
define i8 @tgt_truncated(ptr %p, i64 noundef %i) {
  %j = trunc i64 %i to i33
  %q = getelementptr i8, ptr %p, i33 %j
  %r = load i8, ptr %q
  ret i8 %r
}
