; The even lanes must be back for the last store.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %odd, label %all

odd:
  store i32 1, ptr addrspace(1) %cell
  br label %all

all:
  %second = getelementptr i32, ptr addrspace(1) %cell, i32 1
  store i32 2, ptr addrspace(1) %second
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
