; A loop that runs a fixed number of times is followed to its end.

define i32 @src_product(i32 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; expect: valid
define i32 @tgt_product(i32 noundef %x) {
  %r = mul i32 %x, 100
  ret i32 %r
}

define i32 @src_off_by_one(i32 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; expect: invalid value
define i32 @tgt_off_by_one(i32 noundef %x) {
  %r = mul i32 %x, 99
  ret i32 %r
}
