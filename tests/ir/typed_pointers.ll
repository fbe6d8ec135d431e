; What LLVM 14 and its elders wrote, and LLVM 22 no longer reads.
%node = type { i32, %node*, void (%node*)* }
%count = type i32

@table = constant { [2 x i8*] } { [2 x i8*] [i8* null, i8* bitcast (void (%node*)* @visit to i8*)] }
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@weak = extern_weak global i8

declare void @visit(%node* nocapture byval) argmemonly readonly
declare x86_mmx @multimedia(i8 addrspace(3)**) inaccessiblememonly
declare i32 @llvm.ctlz.i32(i32) readnone
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
declare i8 @llvm.experimental.vector.reduce.add.v2i8(<2 x i8>)

define %count @older(i8* %p, <2 x i8> %v) {
entry:
  %slot = alloca i32
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* %p, i64 4, i32 2, i1 false)
  %sum = call i8 @llvm.experimental.vector.reduce.add.v2i8(<2 x i8> %v)
  %constexpr.0 = call i32 @llvm.ctlz.i32(i32 add (i32 zext (i1 icmp ne (i8* @weak, i8* null) to i32), i32 1))
  switch i8 %sum, label %end [ i8 0, label %end ]
end:
  %r = phi i32 [ mul (i32 ptrtoint (i8* @weak to i32), i32 3), %entry ], [ mul (i32 ptrtoint (i8* @weak to i32), i32 3), %entry ]
  ret i32 %r
}
