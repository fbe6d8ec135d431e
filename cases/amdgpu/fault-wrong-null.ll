; Flat null must become -1 in private memory, where 0 is a real address.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %private = addrspacecast ptr null to ptr addrspace(5)
  %bits = ptrtoint ptr addrspace(5) %private to i32
  store i32 %bits, ptr addrspace(1) %out
  ret void
}
