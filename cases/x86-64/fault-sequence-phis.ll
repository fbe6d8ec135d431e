; With --inject=sequence-phis, the swap leaves both variables with one value.
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 noundef %a, i64 noundef %b) {
entry:
  br label %loop

loop:
  %x = phi i64 [ %a, %entry ], [ %y, %loop ]
  %y = phi i64 [ %b, %entry ], [ %x, %loop ]
  %step = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %step, 3
  %again = icmp ult i32 %next, 20
  br i1 %again, label %loop, label %done

done:
  %difference = sub i64 %x, %y
  ret i64 %difference
}
