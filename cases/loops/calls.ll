; A call sees, and changes, what the iterations before it left.

declare void @use(i32)
declare void @quiet(i32) memory(inaccessiblemem: readwrite)
declare i32 @reads() nounwind willreturn memory(read)
declare i32 @counts() nounwind willreturn memory(inaccessiblemem: read)
declare i32 @constant(i32) nounwind willreturn memory(none)

; A call may leave the loop unless the loop may change what it reads.
define void @src_constant_hoisted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @constant(i32 %n)
  call void @use(i32 %v)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_constant_hoisted(i32 noundef %n) {
entry:
  %v = call i32 @constant(i32 %n)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %v)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_reader_hoisted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @reads()
  call void @use(i32 %v)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_reader_hoisted(i32 noundef %n) {
entry:
  %v = call i32 @reads()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %v)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_hidden_reader_hoisted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @counts()
  call void @quiet(i32 %v)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_hidden_reader_hoisted(i32 noundef %n) {
entry:
  %v = call i32 @counts()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @quiet(i32 %v)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The caller sees the store if a later iteration unwinds.
define void @src_store_sunk_past_an_unwind(ptr noalias noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 0)
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid memory
define void @tgt_store_sunk_past_an_unwind(ptr noalias noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 0)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 %i, ptr %p
  ret void
}

define void @src_store_sunk(ptr noalias noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 0) nounwind
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_store_sunk(ptr noalias noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 0) nounwind
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 %i, ptr %p
  ret void
}
