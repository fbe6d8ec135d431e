; Poison may become any pointer, even one that the function promises not to return.

define ptr @src(ptr captures(none) %p, i64 %n) {
  %zero = and i64 %n, 0
  %q = getelementptr i8, ptr %p, i64 %zero
  ret ptr %q
}

; expect: unknown may stand for poison
define ptr @tgt(ptr captures(none) %p, i64 %n) {
  ret ptr %p
}
