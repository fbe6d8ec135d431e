; A callee can tell equal addresses apart by what they may access.

declare void @use(ptr)

define void @src_same_pointer(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %s = select i1 %c, ptr %q, ptr %q
  call void @use(ptr %s)
  ret void
}

; expect: valid
define void @tgt_same_pointer(ptr noundef %p, ptr noundef %q) {
  call void @use(ptr %q)
  ret void
}

define void @src_same_address(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %s = select i1 %c, ptr %p, ptr %q
  call void @use(ptr %s)
  ret void
}

; expect: invalid call
define void @tgt_same_address(ptr noundef %p, ptr noundef %q) {
  call void @use(ptr %q)
  ret void
}
