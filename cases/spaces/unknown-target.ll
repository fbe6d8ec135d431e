; Without a known target, a cast keeps only its own consistency.

define i1 @src_twice(ptr noundef %p) {
  %a = addrspacecast ptr %p to ptr addrspace(1)
  %b = addrspacecast ptr %p to ptr addrspace(1)
  %r = icmp eq ptr addrspace(1) %a, %b
  ret i1 %r
}

; expect: valid
define i1 @tgt_twice(ptr noundef %p) {
  ret i1 true
}

define i64 @src_same_bits(ptr noundef %p) {
  %a = addrspacecast ptr %p to ptr addrspace(1)
  %r = ptrtoint ptr addrspace(1) %a to i64
  ret i64 %r
}

; expect: unknown
define i64 @tgt_same_bits(ptr noundef %p) {
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
