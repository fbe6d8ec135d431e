; Loops whose control flow has changed.

declare void @use(i32)
declare void @other(i32)
declare void @small(i8)

define i32 @src_rotated(i32 noundef %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %stays = icmp slt i32 %i, %n
  br i1 %stays, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %test
exit:
  ret i32 %i
}

; expect: valid
define i32 @tgt_rotated(i32 noundef %n) {
entry:
  %enters = icmp slt i32 0, %n
  br i1 %enters, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %stays = icmp slt i32 %next, %n
  br i1 %stays, label %body, label %exit
exit:
  %last = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %last
}

define i32 @src_rotated_without_its_guard(i32 noundef %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %stays = icmp slt i32 %i, %n
  br i1 %stays, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %test
exit:
  ret i32 %i
}

; expect: invalid call
define i32 @tgt_rotated_without_its_guard(i32 noundef %n) {
entry:
  %enters = icmp sle i32 0, %n
  br i1 %enters, label %body, label %exit
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %stays = icmp slt i32 %next, %n
  br i1 %stays, label %body, label %exit
exit:
  %last = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %last
}

define void @src_unswitched(i1 noundef %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %yes, label %no
yes:
  call void @use(i32 %i)
  br label %latch
no:
  call void @other(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_unswitched(i1 noundef %c, i32 noundef %n) {
entry:
  br i1 %c, label %yes, label %no
yes:
  %yes.i = phi i32 [ 0, %entry ], [ %yes.next, %yes ]
  call void @use(i32 %yes.i)
  %yes.next = add i32 %yes.i, 1
  %yes.stays = icmp ult i32 %yes.next, %n
  br i1 %yes.stays, label %yes, label %exit
no:
  %no.i = phi i32 [ 0, %entry ], [ %no.next, %no ]
  call void @other(i32 %no.i)
  %no.next = add i32 %no.i, 1
  %no.stays = icmp ult i32 %no.next, %n
  br i1 %no.stays, label %no, label %exit
exit:
  ret void
}

define void @src_peeled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %loop.i = phi i32 [ 0, %entry ], [ %loop.next, %loop ]
  call void @use(i32 %loop.i)
  %loop.next = add i32 %loop.i, 1
  %loop.stays = icmp ult i32 %loop.next, %n
  br i1 %loop.stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_peeled(i32 noundef %n) {
entry:
  call void @use(i32 0)
  %enters = icmp ult i32 1, %n
  br i1 %enters, label %loop, label %exit
loop:
  %loop.i = phi i32 [ 1, %entry ], [ %loop.next, %loop ]
  call void @use(i32 %loop.i)
  %loop.next = add i32 %loop.i, 1
  %loop.stays = icmp ult i32 %loop.next, %n
  br i1 %loop.stays, label %loop, label %exit
exit:
  ret void
}

define void @src_unrolled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %loop.i = phi i32 [ 0, %entry ], [ %loop.next, %loop ]
  call void @use(i32 %loop.i)
  %loop.next = add i32 %loop.i, 1
  %loop.stays = icmp ult i32 %loop.next, %n
  br i1 %loop.stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_unrolled(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  call void @use(i32 %i)
  %odd = add i32 %i, 1
  %goes_on = icmp ult i32 %odd, %n
  br i1 %goes_on, label %again, label %exit
again:
  call void @use(i32 %odd)
  %next = add i32 %i, 2
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_unrolled_for_an_even_count(i32 noundef %n) {
entry:
  br label %loop
loop:
  %loop.i = phi i32 [ 0, %entry ], [ %loop.next, %loop ]
  call void @use(i32 %loop.i)
  %loop.next = add i32 %loop.i, 1
  %loop.stays = icmp ult i32 %loop.next, %n
  br i1 %loop.stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid call
define void @tgt_unrolled_for_an_even_count(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  call void @use(i32 %i)
  %odd = add i32 %i, 1
  %goes_on = icmp ule i32 %odd, %n
  br i1 %goes_on, label %again, label %exit
again:
  call void @use(i32 %odd)
  %next = add i32 %i, 2
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_remainder(i8 noundef %n) {
entry:
  %none = icmp eq i8 %n, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @small(i8 %i)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_remainder(i8 noundef %n) {
entry:
  %even = and i8 %n, -2
  %none = icmp eq i8 %even, 0
  br i1 %none, label %rest, label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @small(i8 %i)
  %odd = add i8 %i, 1
  call void @small(i8 %odd)
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, %even
  br i1 %done, label %rest, label %loop
rest:
  %is_all = icmp eq i8 %even, %n
  br i1 %is_all, label %exit, label %last
last:
  call void @small(i8 %even)
  br label %exit
exit:
  ret void
}
