declare void @use(i32)
declare void @touch(ptr)

; has: %end = add i32 %base, %n
; has: ret i32 %end
; broken by: scev-keep-flags
define i32 @reused(i32 noundef %base, i32 noundef %n, ptr %p) {
start:
  %end = add nsw i32 %base, %n
  store i32 %end, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %at = phi i32 [ %base, %start ], [ %on, %loop ]
  %on = add i32 %at, 1
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %on
}

; has: %end = add nsw i32 %base, %n
; has: ret i32 %end
define i32 @flag_is_safe(i32 noundef %base, i32 noundef %n) {
start:
  %end = add nsw i32 %base, %n
  call void @use(i32 noundef %end)
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %at = phi i32 [ %base, %start ], [ %on, %loop ]
  %on = add i32 %at, 1
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %on
}

; lacks: ret i32 %end
define i32 @other_poison(i32 noundef %base, i32 noundef %n, i32 %z) {
start:
  %a = add i32 %base, %z
  %b = sub i32 %n, %z
  %end = add i32 %a, %b
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %at = phi i32 [ %base, %start ], [ %on, %loop ]
  %on = add i32 %at, 1
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %on
}

; has: ret i32 102
define i32 @by_threes() {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %next = add i32 %i, 3
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; has: smax
define i32 @at_least_once(i32 noundef %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; has: phi i64
; lacks: phi i32
define void @widened(ptr %p, i32 noundef %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %w = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %w
  call void @touch(ptr %at)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; lacks: %j =
define void @twins(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %j = phi i32 [ 0, %start ], [ %on, %loop ]
  %on = add i32 %j, 1
  call void @use(i32 %j)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; has: zext i1 false
define void @never_negative(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %neg = icmp slt i32 %i, 0
  %flag = zext i1 %neg to i32
  call void @use(i32 %flag)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
