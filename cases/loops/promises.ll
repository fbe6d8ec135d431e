; A promise that the target adds must hold in each iteration, of each pointer that may come round.

@other = global i8 0
declare void @free(ptr captures(none)) nounwind willreturn

define void @src_readonly(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %q, %entry ], [ @other, %loop ]
  %v = load i8, ptr %p
  store i8 %v, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_readonly(ptr readonly %p, ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %q, %entry ], [ @other, %loop ]
  %v = load i8, ptr %p
  store i8 %v, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_readonly_comes_round(ptr %p, ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %q, %entry ], [ %p, %loop ]
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid ub
define void @tgt_readonly_comes_round(ptr readonly %p, ptr %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %q, %entry ], [ %p, %loop ]
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_readonly_comes_round_in_memory(ptr %p, ptr %q, i32 noundef %n) {
entry:
  %slot = alloca ptr
  store ptr %q, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = load ptr, ptr %slot
  store i8 0, ptr %at
  store ptr %p, ptr %slot
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid ub
define void @tgt_readonly_comes_round_in_memory(ptr readonly %p, ptr %q, i32 noundef %n) {
entry:
  %slot = alloca ptr
  store ptr %q, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = load ptr, ptr %slot
  store i8 0, ptr %at
  store ptr %p, ptr %slot
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_argmem(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ %onward, %loop ]
  store i8 0, ptr %at
  %onward = getelementptr i8, ptr %at, i64 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_argmem(ptr %p, i32 noundef %n) memory(argmem: readwrite) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ %onward, %loop ]
  store i8 0, ptr %at
  %onward = getelementptr i8, ptr %at, i64 1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_argmem_left(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ @other, %loop ]
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid ub
define void @tgt_argmem_left(ptr %p, i32 noundef %n) memory(argmem: readwrite) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ @other, %loop ]
  store i8 0, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_nofree(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ null, %entry ], [ %p, %loop ]
  call void @free(ptr %at)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid ub
define void @tgt_nofree(ptr %p, i32 noundef %n) nofree {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ null, %entry ], [ %p, %loop ]
  call void @free(ptr %at)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The last iteration does not show what an earlier one wrote.
define void @src_dead_on_return(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ @other, %loop ]
  store i8 1, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid memory
define void @tgt_dead_on_return(ptr dead_on_return %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ @other, %loop ]
  store i8 1, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_readonly_comes_round_past_an_inner_loop(ptr %p, ptr %q, i32 noundef %n) {
entry:
  %slots = alloca [2 x ptr]
  %other_slot = getelementptr ptr, ptr %slots, i64 1
  store ptr %q, ptr %slots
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
  %at = load ptr, ptr %slots
  store i8 0, ptr %at
  store ptr %p, ptr %slots
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid ub
define void @tgt_readonly_comes_round_past_an_inner_loop(ptr readonly %p, ptr %q, i32 noundef %n) {
entry:
  %slots = alloca [2 x ptr]
  %other_slot = getelementptr ptr, ptr %slots, i64 1
  store ptr %q, ptr %slots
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
  %at = load ptr, ptr %slots
  store i8 0, ptr %at
  store ptr %p, ptr %slots
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
