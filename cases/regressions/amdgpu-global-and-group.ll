; Global memory lies outside the apertures, and a flat pointer need not.

target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

define i8 @src_global(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}

; expect: valid
define i8 @tgt_global(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  ret i8 1
}

define i8 @src_flat(ptr %p, ptr addrspace(3) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(3) %q
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: invalid
define i8 @tgt_flat(ptr %p, ptr addrspace(3) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(3) %q
  ret i8 1
}
