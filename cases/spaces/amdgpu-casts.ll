; On AMDGPU a flat pointer reaches the same bytes, and group and private memory are apart.

target triple = "amdgcn-amd-amdhsa"

define i8 @src_inferred(ptr addrspace(3) %p) {
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %r = load i8, ptr %f
  ret i8 %r
}

; expect: valid
define i8 @tgt_inferred(ptr addrspace(3) %p) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 0
  %r = load i8, ptr addrspace(3) %q
  ret i8 %r
}

define i8 @src_inferred_astray(ptr addrspace(3) %p) {
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %r = load i8, ptr %f
  ret i8 %r
}

; expect: invalid
define i8 @tgt_inferred_astray(ptr addrspace(3) %p) {
  %q = getelementptr i8, ptr addrspace(3) %p, i32 1
  %r = load i8, ptr addrspace(3) %q
  ret i8 %r
}

define i8 @src_private_is_apart(ptr addrspace(3) %p, ptr addrspace(5) %q) {
  store i8 1, ptr addrspace(3) %p
  store i8 2, ptr addrspace(5) %q
  %r = load i8, ptr addrspace(3) %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_private_is_apart(ptr addrspace(3) %p, ptr addrspace(5) %q) {
  store i8 1, ptr addrspace(3) %p
  store i8 2, ptr addrspace(5) %q
  ret i8 1
}

define i8 @src_flat_is_not(ptr addrspace(3) %p, ptr %q) {
  store i8 1, ptr addrspace(3) %p
  store i8 2, ptr %q
  %r = load i8, ptr addrspace(3) %p
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_flat_is_not(ptr addrspace(3) %p, ptr %q) {
  store i8 1, ptr addrspace(3) %p
  store i8 2, ptr %q
  ret i8 1
}

define i32 @src_low_half(ptr addrspace(3) noundef %p) {
  %i = ptrtoint ptr addrspace(3) %p to i32
  %ok = icmp ne i32 %i, -1
  call void @llvm.assume(i1 %ok)
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %r = ptrtoint ptr %f to i32
  ret i32 %r
}

; expect: valid
define i32 @tgt_low_half(ptr addrspace(3) noundef %p) {
  %r = ptrtoint ptr addrspace(3) %p to i32
  ret i32 %r
}

define i64 @src_aperture_lost(ptr addrspace(3) noundef %p) {
  %i = ptrtoint ptr addrspace(3) %p to i32
  %ok = icmp ne i32 %i, -1
  call void @llvm.assume(i1 %ok)
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %r = ptrtoint ptr %f to i64
  ret i64 %r
}

; expect: invalid value
define i64 @tgt_aperture_lost(ptr addrspace(3) noundef %p) {
  %r = ptrtoint ptr addrspace(3) %p to i64
  ret i64 %r
}
