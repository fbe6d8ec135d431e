; lacks: phi
define void @counted(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; lacks: phi
define void @promised(ptr %p) mustprogress {
start:
  br label %loop
loop:
  %at = phi ptr [ %p, %start ], [ %on, %loop ]
  %on = load ptr, ptr %at
  %more = icmp ne ptr %on, null
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @perhaps_endless(ptr %p) {
start:
  br label %loop
loop:
  %at = phi ptr [ %p, %start ], [ %on, %loop ]
  %on = load ptr, ptr %at
  %more = icmp ne ptr %on, null
  br i1 %more, label %loop, label %done
done:
  ret void
}
