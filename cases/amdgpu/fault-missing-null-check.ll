; Without the check, a null group pointer (-1) becomes the last byte of the aperture, not 0.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, i1 %is_null) {
  %address = select i1 %is_null, i32 -1, i32 16
  %group = inttoptr i32 %address to ptr addrspace(3)
  %flat = addrspacecast ptr addrspace(3) %group to ptr
  %bits = ptrtoint ptr %flat to i64
  store i64 %bits, ptr addrspace(1) %out
  ret void
}
