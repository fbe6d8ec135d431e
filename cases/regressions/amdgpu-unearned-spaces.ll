; A pointer moves to the global or the constant space only if it is known to lie there.

target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

define void @src_global(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; expect: unknown
define void @tgt_global(ptr %p) {
  %c = addrspacecast ptr %p to ptr addrspace(1)
  store i8 1, ptr addrspace(1) %c
  ret void
}

define void @src_known(ptr addrspace(1) %p) {
  %c = addrspacecast ptr addrspace(1) %p to ptr
  store i8 1, ptr %c
  ret void
}

; expect: valid
define void @tgt_known(ptr addrspace(1) %p) {
  store i8 1, ptr addrspace(1) %p
  ret void
}

define void @src_constant(ptr addrspace(1) %p) {
  store i8 1, ptr addrspace(1) %p
  ret void
}

; expect: unknown constant address space
define void @tgt_constant(ptr addrspace(1) %p) {
  %c = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  store i8 1, ptr addrspace(4) %c
  ret void
}
