declare void @risky()
declare void @use(i32)

; has: %tally.promoted
define void @dead_on_unwind(ptr noalias dead_on_unwind %tally, i32 %n, i1 %c) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  %old = load i32, ptr %tally
  %new = xor i32 %old, %i
  store i32 %new, ptr %tally
  br i1 %c, label %side, label %latch
side:
  call void @risky()
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
; broken by: licm-ignore-unwind
define void @seen_on_unwind(ptr noalias %tally, i32 %n, i1 %c) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  %old = load i32, ptr %tally
  %new = xor i32 %old, %i
  store i32 %new, ptr %tally
  br i1 %c, label %side, label %latch
side:
  call void @risky()
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; has: %tally.promoted
define void @writable(ptr noalias writable dereferenceable(4) align 4 %tally, i32 %n, i1 %c) {
start:
  store i32 0, ptr %tally
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br i1 %c, label %side, label %latch
side:
  store i32 %i, ptr %tally
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @not_writable(ptr noalias dereferenceable(4) align 4 %tally, i32 %n, i1 %c) {
start:
  store i32 0, ptr %tally
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br i1 %c, label %side, label %latch
side:
  store i32 %i, ptr %tally
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @perhaps_partly_poison(ptr noalias writable dereferenceable(4) align 4 %tally, i32 %n, i1 %c) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %latch ]
  br i1 %c, label %side, label %latch
side:
  store i32 %i, ptr %tally
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; lacks: !noundef
define void @speculated(ptr noalias dereferenceable(4) align 4 %p, i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  call void @risky()
  %v = load i32, ptr %p, !noundef !{}
  call void @use(i32 %v)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; has: udiv
define void @sure_division(i32 %x, i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %q = udiv i32 7, %x
  call void @use(i32 %q)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; unchanged
define void @division_after_a_call(i32 %x, i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  call void @risky()
  %q = udiv i32 7, %x
  call void @use(i32 %q)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; has: %last
define i32 @sunk(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %last = mul i32 %i, 3
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %last
}
