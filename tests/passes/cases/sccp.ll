@limit = constant i32 3

; has: ret i32 3
define i32 @optimistic(i32 %n) {
start:
  %k = load i32, ptr @limit
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  %v = phi i32 [ %k, %start ], [ %w, %latch ]
  %odd = icmp ne i32 %v, 3
  br i1 %odd, label %never, label %latch
never:
  br label %latch
latch:
  %w = phi i32 [ 9, %never ], [ %v, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %w
}

; unchanged
define i32 @varying(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}
