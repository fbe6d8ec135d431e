declare void @use(i8)
declare void @stop() noreturn
declare void @safe() nounwind
declare i32 @__gxx_personality_v0(...)

; has: select
; lacks: br
define i8 @diamond(i1 %c, i8 %x) {
  br i1 %c, label %a, label %b
a:
  %p = add nsw i8 %x, 1
  br label %join
b:
  br label %join
join:
  %r = phi i8 [ %p, %a ], [ %x, %b ]
  ret i8 %r
}

; unchanged
define i8 @division(i1 %c, i8 %x) {
start:
  br i1 %c, label %a, label %join
a:
  %p = udiv i8 9, %x
  br label %join
join:
  %r = phi i8 [ %p, %a ], [ 0, %start ]
  ret i8 %r
}

; has: select i1 %c, i1 %d, i1 false
define void @both(i1 %c, i1 %d) {
  br i1 %c, label %a, label %done
a:
  br i1 %d, label %b, label %done
b:
  call void @use(i8 1)
  br label %done
done:
  ret void
}

; lacks: phi
define void @threaded(i1 %c, i1 %d) {
start:
  br i1 %c, label %a, label %join
a:
  call void @use(i8 0)
  br label %join
join:
  %t = phi i1 [ false, %start ], [ %d, %a ]
  br i1 %t, label %b, label %done
b:
  call void @use(i8 1)
  br label %done
done:
  ret void
}

; has: switch
define void @chain(i8 noundef %x) {
  %p = icmp eq i8 %x, 1
  br i1 %p, label %a, label %next
next:
  %q = icmp ne i8 %x, 7
  br i1 %q, label %done, label %b
a:
  call void @use(i8 0)
  br label %done
b:
  call void @use(i8 1)
  br label %done
done:
  ret void
}

; has: icmp ult
define void @run(i8 %x) {
  switch i8 %x, label %done [ i8 4, label %a i8 3, label %a i8 9, label %done ]
a:
  call void @use(i8 0)
  br label %done
done:
  ret void
}

; lacks: i8 2)
define void @implied(i8 %x) {
  %p = icmp ult i8 %x, 4
  br i1 %p, label %a, label %done
a:
  call void @use(i8 1)
  %q = icmp ugt i8 %x, 9
  br i1 %q, label %b, label %done
b:
  call void @use(i8 2)
  br label %done
done:
  ret void
}

; lacks: br
define void @common(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @use(i8 1)
  br label %done
b:
  call void @use(i8 1)
  br label %done
done:
  ret void
}

; has: unreachable
; lacks: @use
define void @after_stop() {
  call void @stop()
  call void @use(i8 0)
  ret void
}

; lacks: invoke
define void @cannot_unwind() personality ptr @__gxx_personality_v0 {
  invoke void @safe() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; unchanged
define void @endless_around_a_promise(ptr %p) {
start:
  br label %outer
outer:
  %first = load i8, ptr %p
  br label %inner
inner:
  %i = phi i8 [ %first, %outer ], [ %next, %inner ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %inner, label %again, !llvm.loop !0
again:
  br label %outer
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
