; An object that one iteration makes, fills or gives away is so in the next.

@other = global i32 0

declare void @use(i32)
declare void @keep(ptr)
declare ptr @malloc(i64)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare ptr @llvm.invariant.start.p0(i64, ptr captures(none)) nounwind willreturn memory(argmem: read)

; An alloca may leave the loop, but its first store may not.
define void @src_slot_hoisted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca i32
  store i32 0, ptr %a
  %v = load i32, ptr %a
  call void @use(i32 %v)
  store i32 1, ptr %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_slot_hoisted(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %a
  %v = load i32, ptr %a
  call void @use(i32 %v)
  store i32 1, ptr %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_slot_hoisted_with_its_store(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca i32
  store i32 0, ptr %a
  %v = load i32, ptr %a
  call void @use(i32 %v)
  store i32 1, ptr %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_slot_hoisted_with_its_store(i32 noundef %n) {
entry:
  %a = alloca i32
  store i32 0, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %a
  call void @use(i32 %v)
  store i32 1, ptr %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The next iteration's call may read the slot that this one kept, unless it is dead.
define void @src_store_to_a_dying_slot(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 0, ptr %a
  call void @keep(ptr %a)
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_store_to_a_dying_slot(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 0, ptr %a
  call void @keep(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_store_to_a_kept_slot(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca i32
  store i32 0, ptr %a
  call void @keep(ptr %a)
  store i32 1, ptr %a
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_store_to_a_kept_slot(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = alloca i32
  store i32 0, ptr %a
  call void @keep(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The slot is private only in the first iteration.
define void @src_escapes_after_the_load(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %a
  call void @use(i32 0)
  %v = load i32, ptr %a
  call void @use(i32 %v)
  call void @keep(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_escapes_after_the_load(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 1, ptr %a
  call void @use(i32 0)
  %v = load i32, ptr %a
  call void @use(i32 1)
  call void @keep(ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A local that the target lacks can be put anywhere, but not apart from a pointer to it.
define void @src_meets_its_own_address(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ null, %entry ], [ %a, %loop ]
  %same = icmp eq ptr %p, %a
  %seen = zext i1 %same to i32
  call void @use(i32 %seen)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_meets_its_own_address(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 0)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @src_walk_ends() mustprogress {
entry:
  %a = alloca [4 x i8]
  %slot = alloca ptr
  store ptr %a, ptr %slot
  %end = getelementptr inbounds i8, ptr %a, i64 4
  br label %loop
loop:
  %p = load ptr, ptr %slot
  %next = getelementptr inbounds i8, ptr %p, i64 1
  store ptr %next, ptr %slot
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i32 1
}

; expect: invalid value
define i32 @tgt_walk_ends() mustprogress {
entry:
  ret i32 2
}

; An allocation that outlives its iteration is compared as it is left.
define ptr @src_list_built(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = call ptr @malloc(i64 8)
  store ptr null, ptr %node
  store ptr %rest, ptr %node
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %node
}

; expect: valid
define ptr @tgt_list_built(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = call ptr @malloc(i64 8)
  store ptr %rest, ptr %node
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %node
}

define ptr @src_list_cut(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = call ptr @malloc(i64 8)
  store ptr %rest, ptr %node
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %node
}

; expect: invalid memory
define ptr @tgt_list_cut(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = call ptr @malloc(i64 8)
  store ptr null, ptr %node
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %node
}

; An invariant lasts into the next iteration.
define void @src_store_to_an_invariant(i32 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %marker = call ptr @llvm.invariant.start.p0(i64 1, ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid ub
define void @tgt_store_to_an_invariant(i32 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i8 1, ptr %a
  %marker = call ptr @llvm.invariant.start.p0(i64 1, ptr %a)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The inner loop forgets what the slots hold, which an earlier iteration of the outer one stored.
define i32 @src_written_through_a_kept_pointer(i32 noundef %n) {
entry:
  %a = alloca i32
  %slots = alloca [2 x ptr]
  %other_slot = getelementptr ptr, ptr %slots, i64 1
  store ptr @other, ptr %slots
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j_next, %inner ]
  store i32 %j, ptr %other_slot
  %j_next = add i32 %j, 1
  %inner_done = icmp eq i32 %j_next, %n
  br i1 %inner_done, label %latch, label %inner
latch:
  store i32 1, ptr %a
  %at = load ptr, ptr %slots
  store i32 2, ptr %at
  %v = load i32, ptr %a
  store ptr %a, ptr %slots
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %v
}

; expect: invalid value
define i32 @tgt_written_through_a_kept_pointer(i32 noundef %n) {
entry:
  %a = alloca i32
  %slots = alloca [2 x ptr]
  %other_slot = getelementptr ptr, ptr %slots, i64 1
  store ptr @other, ptr %slots
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j_next, %inner ]
  store i32 %j, ptr %other_slot
  %j_next = add i32 %j, 1
  %inner_done = icmp eq i32 %j_next, %n
  br i1 %inner_done, label %latch, label %inner
latch:
  store i32 1, ptr %a
  %at = load ptr, ptr %slots
  store i32 2, ptr %at
  %v = load i32, ptr %a
  store ptr %a, ptr %slots
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 1
}
