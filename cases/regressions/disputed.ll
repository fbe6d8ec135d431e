; Kinds of pair on which Alive2 gives another verdict. Each says what the LangRef has to say.

declare void @work()
declare void @take(ptr)
declare void @peek(ptr) memory(argmem: read)

; A call without nounwind may unwind, and with it, unwinding is undefined. Likewise nosync, nofree and memory.
define void @src_unearned_on_a_call() {
  call void @work()
  ret void
}

; expect: invalid ub
define void @tgt_unearned_on_a_call() {
  call void @work() nounwind
  ret void
}

; What a function promises covers its callees.
define void @src_unearned_on_a_function(ptr %p) {
  call void @take(ptr %p)
  ret void
}

; expect: invalid ub
define void @tgt_unearned_on_a_function(ptr %p) memory(argmem: readwrite) {
  call void @take(ptr %p)
  ret void
}

; A callee may load through a pointer to an alloca, whichever one a select has chosen.
define void @src_local_contents(i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  %p = select i1 %c, ptr %a, ptr %b
  store i8 1, ptr %p
  call void @take(ptr %p)
  ret void
}

; expect: invalid call
define void @tgt_local_contents(i1 noundef %c) {
  %a = alloca i8
  %b = alloca i8
  %p = select i1 %c, ptr %a, ptr %b
  store i8 2, ptr %p
  call void @take(ptr %p)
  ret void
}

; An optimizer must not change the number of volatile operations.
define void @src_made_volatile(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false)
  ret void
}

; expect: invalid call
define void @tgt_made_volatile(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 true)
  ret void
}

; A load through undef or poison is undefined already, so noundef adds nothing.
define i8 @src_earned_noundef(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_earned_noundef(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; tail only says that the callee accesses none of the caller's allocas, and there are none, even if %p is poison.
define void @src_tail_without_a_stack(ptr %p) {
  call void @take(ptr %p)
  ret void
}

; expect: valid
define void @tgt_tail_without_a_stack(ptr %p) {
  tail call void @take(ptr %p)
  ret void
}

; A load of a dead alloca gives poison, and so does one through a writeonly argument.
define void @src_dead_and_writeonly() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @take(ptr %a)
  ret void
}

; expect: valid
define void @tgt_dead_and_writeonly() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @take(ptr writeonly %a)
  ret void
}

; That load is allowed, though, and tail forbids it. Here Alive2 is right, but no run shows it.
define void @src_dead_and_tail() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @peek(ptr %a)
  ret void
}

; expect: unknown dead alloca
define void @tgt_dead_and_tail() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  tail call void @peek(ptr %a)
  ret void
}

; Under this input mode an operation must treat a denormal as zero. Only flushing a result is optional.
define i1 @src_denormal_input(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  ret i1 %r
}

; expect: valid
define i1 @tgt_denormal_input(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

; A step from null is associated with no address, so all that is defined with it is so with inttoptr's result.
define ptr @src_step_from_null() {
  %r = getelementptr i8, ptr null, i64 40
  ret ptr %r
}

; expect: valid
define ptr @tgt_step_from_null() {
  ret ptr inttoptr (i64 40 to ptr)
}
