; Faults that no small bound reaches.

@limit = global i32 0

declare void @put(i32) nounwind
declare void @step(i32)
declare i32 @get()

; The index is cut to 8 bits.
define i32 @src_byte_index(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %index = zext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %index
  %v = load i32, ptr %at
  %sum.next = add i32 %sum, %v
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

; expect: invalid value
define i32 @tgt_byte_index(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %low = trunc i32 %i to i8
  %index = zext i8 %low to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %index
  %v = load i32, ptr %at
  %sum.next = add i32 %sum, %v
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

; The counter is cut to 16 bits.
define i32 @src_short_counter(i32 noundef %k, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %term = mul i32 %i, %k
  %sum.next = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

; expect: invalid value
define i32 @tgt_short_counter(i32 noundef %k, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %low = and i32 %i, 65535
  %term = mul i32 %low, %k
  %sum.next = add i32 %sum, %term
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

; The 10,000th store is wrong, among accesses that noalias speaks of.
define void @src_last_store(ptr noalias noundef %p, ptr noalias noundef %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i16, ptr %q, i32 %i
  %v = load i16, ptr %from
  %to = getelementptr inbounds i16, ptr %p, i32 %i
  store i16 %v, ptr %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: invalid memory
define void @tgt_last_store(ptr noalias noundef %p, ptr noalias noundef %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i16, ptr %q, i32 %i
  %v = load i16, ptr %from
  %to = getelementptr inbounds i16, ptr %p, i32 %i
  %last = icmp eq i32 %i, 9999
  %w = select i1 %last, i16 0, i16 %v
  store i16 %w, ptr %to
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The 10,000th event differs.
define void @src_late_event(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @put(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: invalid call
define void @tgt_late_event(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %rest = urem i32 %i, 9999
  call void @put(i32 %rest)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The trip count is in a global.
define i8 @src_bound_in_memory() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %count = phi i8 [ 0, %entry ], [ %count.next, %loop ]
  %count.next = add i8 %count, 1
  %n = load i32, ptr @limit
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %count.next
}

; expect: invalid poison
define i8 @tgt_bound_in_memory() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %count = phi i8 [ 0, %entry ], [ %count.next, %loop ]
  %count.next = add nuw i8 %count, 1
  %n = load i32, ptr @limit
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %count.next
}

; The length of a string is cut to 8 bits.
define i32 @src_long_string(ptr noundef %s) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %s, i32 %i
  %c = load i8, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i8 %c, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}

; expect: invalid value
define i32 @tgt_long_string(ptr noundef %s) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %s, i32 %i
  %c = load i8, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i8 %c, 0
  br i1 %done, label %exit, label %loop
exit:
  %low = and i32 %i, 255
  ret i32 %low
}

; So is that of a list.
define i32 @src_long_list(ptr noundef %head) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %node = phi ptr [ %head, %entry ], [ %link, %loop ]
  %link = load ptr, ptr %node
  %next = add i32 %i, 1
  %done = icmp eq ptr %link, null
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}

; expect: invalid value
define i32 @tgt_long_list(ptr noundef %head) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %node = phi ptr [ %head, %entry ], [ %link, %loop ]
  %link = load ptr, ptr %node
  %next = add i32 %i, 1
  %done = icmp eq ptr %link, null
  br i1 %done, label %exit, label %loop
exit:
  %low = and i32 %i, 255
  ret i32 %low
}

; And that of a range.
define i32 @src_long_range(ptr noundef %begin, ptr noundef %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %begin, %entry ], [ %after, %loop ]
  store i32 0, ptr %at
  %after = getelementptr inbounds i32, ptr %at, i64 1
  %next = add i32 %i, 1
  %done = icmp eq ptr %after, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}

; expect: invalid value
define i32 @tgt_long_range(ptr noundef %begin, ptr noundef %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %begin, %entry ], [ %after, %loop ]
  store i32 0, ptr %at
  %after = getelementptr inbounds i32, ptr %at, i64 1
  %next = add i32 %i, 1
  %done = icmp eq ptr %after, %end
  br i1 %done, label %exit, label %loop
exit:
  %low = and i32 %i, 255
  ret i32 %low
}

; And the number of answers that are not zero.
define i32 @src_long_input() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = call i32 @get()
  %next = add i32 %i, 1
  %done = icmp eq i32 %c, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}

; expect: invalid value
define i32 @tgt_long_input() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = call i32 @get()
  %next = add i32 %i, 1
  %done = icmp eq i32 %c, 0
  br i1 %done, label %exit, label %loop
exit:
  %low = and i32 %i, 255
  ret i32 %low
}

; From the 200th call on, none may unwind.
define void @src_late_unwind(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @step(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: invalid ub
define void @tgt_late_unwind(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %early = icmp ult i32 %i, 200
  br i1 %early, label %first, label %later
first:
  call void @step(i32 %i)
  br label %latch
later:
  call void @step(i32 %i) nounwind
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
