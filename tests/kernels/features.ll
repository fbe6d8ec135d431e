; Each kernel writes words to %out, which its test knows. All but @retries run as one work-item.

%record = type <{ i8, i32, i16, i64 }>

@table = internal addrspace(4) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
@exported = addrspace(1) constant i32 77
@nulls = internal addrspace(4) constant { ptr addrspace(3), ptr } { ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)), ptr addrspacecast (ptr addrspace(5) inttoptr (i32 -1 to ptr addrspace(5)) to ptr) }
@shared = internal addrspace(3) global [4 x i64] poison, align 16

define internal void @put(ptr addrspace(1) %out, i32 %index, i32 %value) {
  %cell = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %cell
  ret void
}

define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i8 %a, i1 %b, <2 x i8> %c, ptr addrspace(4) byref([2 x i16]) %d, float %e) {
  %a32 = sext i8 %a to i32
  call void @put(ptr addrspace(1) %out, i32 0, i32 %a32)
  %b32 = zext i1 %b to i32
  call void @put(ptr addrspace(1) %out, i32 1, i32 %b32)
  %c1 = extractelement <2 x i8> %c, i32 %b32
  %c32 = zext i8 %c1 to i32
  call void @put(ptr addrspace(1) %out, i32 2, i32 %c32)
  %at = getelementptr i16, ptr addrspace(4) %d, i32 1
  %d1 = load i16, ptr addrspace(4) %at
  %d32 = zext i16 %d1 to i32
  call void @put(ptr addrspace(1) %out, i32 3, i32 %d32)
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i32 6
  %size = load i16, ptr addrspace(4) %field
  %size32 = zext i16 %size to i32
  call void @put(ptr addrspace(1) %out, i32 4, i32 %size32)
  ret void
}

define amdgpu_kernel void @globals(ptr addrspace(1) %out, i32 %word) {
  %index = and i32 %word, 3
  %at = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %entry = load i32, ptr addrspace(4) %at
  call void @put(ptr addrspace(1) %out, i32 0, i32 %entry)
  %far = load i32, ptr addrspacecast (ptr addrspace(1) @exported to ptr)
  call void @put(ptr addrspace(1) %out, i32 1, i32 %far)
  %both = load { ptr addrspace(3), ptr }, ptr addrspace(4) @nulls
  %group = extractvalue { ptr addrspace(3), ptr } %both, 0
  %flat = extractvalue { ptr addrspace(3), ptr } %both, 1
  %group.bits = ptrtoint ptr addrspace(3) %group to i32
  %flat.bits = ptrtoint ptr %flat to i32
  call void @put(ptr addrspace(1) %out, i32 2, i32 %group.bits)
  call void @put(ptr addrspace(1) %out, i32 3, i32 %flat.bits)
  ret void
}

define amdgpu_kernel void @spaces(ptr addrspace(1) %out) {
  %own = alloca [2 x i64], addrspace(5)
  %own.flat = addrspacecast ptr addrspace(5) %own to ptr
  store i64 u0x200000001, ptr %own.flat
  %own.back = addrspacecast ptr %own.flat to ptr addrspace(5)
  %pair = load <2 x i32>, ptr addrspace(5) %own.back
  store <2 x i32> %pair, ptr addrspace(1) %out
  store i32 3, ptr addrspacecast (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 8) to ptr)
  %three = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 8)
  call void @put(ptr addrspace(1) %out, i32 2, i32 %three)
  %is.private = call i1 @llvm.amdgcn.is.private(ptr %own.flat)
  %is.shared = call i1 @llvm.amdgcn.is.shared(ptr %own.flat)
  %private = zext i1 %is.private to i32
  %which = select i1 %is.shared, i32 2, i32 %private
  call void @put(ptr addrspace(1) %out, i32 3, i32 %which)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %ones = sub i32 %id, 1
  %null = inttoptr i32 %ones to ptr addrspace(3)
  %null.flat = addrspacecast ptr addrspace(3) %null to ptr
  %is.null = icmp eq ptr %null.flat, null
  %null.private = addrspacecast ptr %null.flat to ptr addrspace(5)
  %bits = ptrtoint ptr addrspace(5) %null.private to i32
  %kept = select i1 %is.null, i32 %bits, i32 0
  call void @put(ptr addrspace(1) %out, i32 4, i32 %kept)
  ret void
}

define amdgpu_kernel void @bytes(ptr addrspace(1) %out) {
  %own = alloca [20 x i8], align 4, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %own, i8 17, i32 20, i1 false)
  store %record <{ i8 1, i32 u0x05040302, i16 u0x0706, i64 u0x0f0e0d0c0b0a0908 }>, ptr addrspace(5) %own, align 2
  call void @llvm.memcpy.p3.p5.i32(ptr addrspace(3) align 16 @shared, ptr addrspace(5) align 4 %own, i32 20, i1 false)
  call void @llvm.memmove.p3.p3.i32(ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 1), ptr addrspace(3) @shared, i32 3, i1 false)
  call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) align 4 %out, ptr addrspace(3) align 16 @shared, i32 19, i1 false)
  ret void
}

define amdgpu_kernel void @atomics(ptr addrspace(1) %out) {
  store atomic i64 u0xffffffff, ptr addrspace(1) %out release, align 8
  atomicrmw add ptr addrspace(1) %out, i64 3 seq_cst
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  %swap = cmpxchg ptr addrspace(1) %third, i32 0, i32 9 acquire monotonic
  %swapped = extractvalue { i32, i1 } %swap, 1
  %one = zext i1 %swapped to i32
  store i32 %one, ptr addrspace(3) @shared
  atomicrmw min ptr addrspace(3) @shared, i32 -4 syncscope("workgroup") acq_rel
  %again = cmpxchg ptr addrspace(3) @shared, i32 -4, i32 6 monotonic monotonic
  %old = extractvalue { i32, i1 } %again, 0
  call void @put(ptr addrspace(1) %out, i32 3, i32 %old)
  fence seq_cst
  %last = load atomic i32, ptr addrspace(3) @shared acquire, align 4
  %sum = add i32 %last, %one
  call void @put(ptr addrspace(1) %out, i32 4, i32 %sum)
  ret void
}

define amdgpu_kernel void @vectors(ptr addrspace(1) %out, i32 %word) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bytes = bitcast i32 %word to <4 x i8>
  %wide = zext <4 x i8> %bytes to <4 x i32>
  %set = insertelement <4 x i32> %wide, i32 5, i32 %id
  %mixed = shufflevector <4 x i32> %set, <4 x i32> splat (i32 9), <4 x i32> <i32 3, i32 0, i32 4, i32 1>
  %is.big = icmp ugt <4 x i32> %mixed, splat (i32 5)
  %chosen = select <4 x i1> %is.big, <4 x i32> %mixed, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  store <4 x i32> %chosen, ptr addrspace(1) %out
  %mask = bitcast <4 x i1> %is.big to i4
  %mask32 = zext i4 %mask to i32
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %chosen)
  %all = add i32 %sum, %mask32
  call void @put(ptr addrspace(1) %out, i32 4, i32 %all)
  ret void
}

define amdgpu_kernel void @retries(ptr addrspace(1) %out) {
  %own = alloca i32, addrspace(5)
  %before = atomicrmw fadd ptr addrspace(1) %out, float 1.0 monotonic
  %byte = getelementptr i8, ptr addrspace(1) %out, i32 6
  atomicrmw add ptr addrspace(1) %byte, i8 1 monotonic
  %rank = fptoui float %before to i32
  store i32 0, ptr addrspace(5) %own
  cmpxchg ptr addrspace(5) %own, i32 0, i32 %rank monotonic monotonic
  %kept = load i32, ptr addrspace(5) %own
  %sum = getelementptr i32, ptr addrspace(1) %out, i32 2
  atomicrmw add ptr addrspace(1) %sum, i32 %kept monotonic
  ret void
}
