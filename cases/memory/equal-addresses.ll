; Pointers with equal addresses may point into different objects.

define ptr @src_other(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  %r = select i1 %same, ptr %p, ptr %q
  ret ptr %r
}

; expect: invalid value
define ptr @tgt_other(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

define ptr @src_null(ptr noundef %p, ptr noundef %q) {
  %same = icmp eq ptr %q, null
  %r = select i1 %same, ptr null, ptr %q
  ret ptr %r
}

; expect: valid
define ptr @tgt_null(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}
