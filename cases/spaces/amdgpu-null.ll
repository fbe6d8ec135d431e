; On AMDGPU the flat null is -1 in group and private memory, and 0 in global memory.

target triple = "amdgcn-amd-amdhsa"

define i64 @src_group() {
  %p = addrspacecast ptr null to ptr addrspace(3)
  %r = ptrtoint ptr addrspace(3) %p to i64
  ret i64 %r
}

; expect: valid
define i64 @tgt_group() {
  ret i64 4294967295
}

define i64 @src_group_as_zero() {
  %p = addrspacecast ptr null to ptr addrspace(3)
  %r = ptrtoint ptr addrspace(3) %p to i64
  ret i64 %r
}

; expect: invalid value
define i64 @tgt_group_as_zero() {
  ret i64 0
}

define i64 @src_private() {
  %p = addrspacecast ptr null to ptr addrspace(5)
  %r = ptrtoint ptr addrspace(5) %p to i64
  ret i64 %r
}

; expect: valid
define i64 @tgt_private() {
  ret i64 4294967295
}

define i64 @src_global() {
  %p = addrspacecast ptr null to ptr addrspace(1)
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}

; expect: valid
define i64 @tgt_global() {
  ret i64 0
}

define i1 @src_compared(ptr addrspace(3) noundef %p) {
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %r = icmp eq ptr %f, null
  ret i1 %r
}

; expect: valid
define i1 @tgt_compared(ptr addrspace(3) noundef %p) {
  %i = ptrtoint ptr addrspace(3) %p to i32
  %r = icmp eq i32 %i, -1
  ret i1 %r
}

define i1 @src_compared_with_zero(ptr addrspace(3) noundef %p) {
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %r = icmp eq ptr %f, null
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_compared_with_zero(ptr addrspace(3) noundef %p) {
  %i = ptrtoint ptr addrspace(3) %p to i32
  %r = icmp eq i32 %i, 0
  ret i1 %r
}
