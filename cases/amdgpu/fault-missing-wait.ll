; The sum must wait for the load.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %old = load i32, ptr addrspace(1) %cell
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %cell
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
