; Inlining gives a callee's alloca one slot, which each iteration brings to life again.

declare void @fill(ptr) nounwind
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define internal i8 @next() {
  %slot = alloca i8
  call void @fill(ptr %slot)
  %v = load i8, ptr %slot
  ret i8 %v
}

define void @src() {
entry:
  br label %again
again:
  %v = call i8 @next()
  %more = icmp ne i8 %v, 0
  br i1 %more, label %again, label %done
done:
  ret void
}

; expect: valid
define void @tgt() {
entry:
  %slot = alloca i8
  br label %again
again:
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @fill(ptr %slot)
  %v = load i8, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %more = icmp ne i8 %v, 0
  br i1 %more, label %again, label %done
done:
  ret void
}
