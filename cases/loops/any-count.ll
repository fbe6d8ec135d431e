; A loop with any trip count is replaced by its last value.

define i32 @src_product(i32 noundef %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; expect: valid
define i32 @tgt_product(i32 noundef %x, i32 noundef %n) {
  %r = mul i32 %x, %n
  ret i32 %r
}

define i32 @src_late_fault(i32 noundef %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; expect: invalid value
define i32 @tgt_late_fault(i32 noundef %x, i32 noundef %n) {
  %m = and i32 %n, 7
  %r = mul i32 %x, %m
  ret i32 %r
}
