; A run that comes back to a state that it was in never ends.

; Without mustprogress, a loop may run for ever.
define void @src_removed(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; expect: invalid termination
define void @tgt_removed(i1 noundef %stuck) {
  ret void
}

; Nor may one be added.
define void @src_introduced(i1 noundef %stuck) {
  ret void
}

; expect: invalid termination
define void @tgt_introduced(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; A counter that steers nothing need not repeat.
define i64 @src_counting(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  br i1 %stuck, label %loop, label %exit
exit:
  ret i64 %i
}

; expect: invalid termination
define i64 @tgt_counting(i1 noundef %stuck) {
  ret i64 0
}

; An odd limit is never met.
define void @src_stepped_over(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %stuck = icmp ne i8 %i, %n
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; expect: invalid termination
define void @tgt_stepped_over(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %stuck = icmp ult i8 %i, %n
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; Memory repeats every second time.
define void @src_toggling(i1 noundef %stuck, ptr noundef %p) {
entry:
  br label %loop
loop:
  %v = load i8, ptr %p
  %w = xor i8 %v, 1
  store i8 %w, ptr %p
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; expect: invalid termination
define void @tgt_toggling(i1 noundef %stuck, ptr noundef %p) {
entry:
  br label %loop
loop:
  %v = load i8, ptr %p
  %w = xor i8 %v, 1
  store i8 %w, ptr %p
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; The target adds a promise that it does not keep.
define void @src_promised_by_function(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; expect: invalid ub
define void @tgt_promised_by_function(i1 noundef %stuck) mustprogress {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; Likewise.
define void @src_promised_by_loop(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %exit
exit:
  ret void
}

; expect: invalid ub
define void @tgt_promised_by_loop(i1 noundef %stuck) {
entry:
  br label %loop
loop:
  br i1 %stuck, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
