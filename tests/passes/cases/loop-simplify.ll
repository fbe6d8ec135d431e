declare i1 @ask()

; has: loop.preheader:
; has: loop.backedge:
; has: done.loopexit:
define void @tangled(i1 %c) {
  br i1 %c, label %loop, label %done
loop:
  %a = call i1 @ask()
  br i1 %a, label %loop, label %again
again:
  %b = call i1 @ask()
  br i1 %b, label %loop, label %done
done:
  ret void
}

; unchanged
define void @simple(i32 %n) {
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
