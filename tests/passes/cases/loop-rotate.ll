declare void @use(i32)

; has: icmp slt i32 0, %n
define i32 @while(i32 %n) {
start:
  br label %head
head:
  %i = phi i32 [ 0, %start ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %i
}

; lacks: .first
define i32 @sure_to_enter() {
start:
  br label %head
head:
  %i = phi i32 [ 0, %start ], [ %next, %body ]
  %more = icmp slt i32 %i, 9
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret i32 %i
}

; unchanged
define void @do_while(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; has: outer.backedge:
define void @endless_around_a_promise(i8 %n) {
start:
  br label %outer
outer:
  br label %head
head:
  %i = phi i8 [ 0, %outer ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %outer
body:
  %next = add i8 %i, 1
  br label %head, !llvm.loop !0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
