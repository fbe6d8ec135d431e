declare i8 @pure(i8) nounwind willreturn memory(none)
declare i8 @may_hang(i8) nounwind memory(none)

; lacks: call
define void @unused(i8 %x) {
  %a = call i8 @pure(i8 %x)
  ret void
}

; unchanged
define void @hangs(i8 %x) {
  %a = call i8 @may_hang(i8 %x)
  ret void
}

; unchanged
define void @volatile(ptr %p) {
  %a = load volatile i8, ptr %p
  ret void
}

; lacks: %sum
define void @cycle(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi i32 [ 0, %start ], [ %more.sum, %loop ]
  %more.sum = add i32 %sum, %i
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
