@table = internal constant [2 x i16] [i16 1, i16 -1], align 2

define i32 @sum(ptr noundef %p, i32 %n) nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %at, align 4, !range !0
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

!0 = !{i32 0, i32 9}
