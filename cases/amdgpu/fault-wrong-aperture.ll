; With the private aperture, the second store misses the cell, and 1 comes out.
target triple = "amdgcn-amd-amdhsa"

@cells = internal addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr i32, ptr addrspace(3) @cells, i32 %id
  store volatile i32 1, ptr addrspace(3) %cell
  %flat = addrspacecast ptr addrspace(3) %cell to ptr
  store volatile i32 2, ptr %flat
  %seen = load volatile i32, ptr addrspace(3) %cell
  store i32 %seen, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
