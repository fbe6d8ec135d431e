declare void @risky()
declare void @safe() nounwind

; lacks: i16 7
define void @dead_on_unwind(ptr noalias dead_on_unwind %result) {
  store i16 7, ptr %result
  call void @risky()
  store i16 9, ptr %result
  ret void
}

; unchanged
; broken by: dse-ignore-unwind
define void @seen_on_unwind(ptr noalias %result) {
  store i16 7, ptr %result
  call void @risky()
  store i16 9, ptr %result
  ret void
}

; unchanged
define void @seen_by_callee(ptr dead_on_unwind %result) {
  store i16 7, ptr %result
  call void @risky()
  store i16 9, ptr %result
  ret void
}

; lacks: i16 7
define void @no_unwind(ptr noalias %result) {
  store i16 7, ptr %result
  call void @safe()
  store i16 9, ptr %result
  ret void
}

; lacks: i16 7
define void @on_both_paths(i1 %c, ptr %p) {
  store i16 7, ptr %p
  br i1 %c, label %a, label %b
a:
  store i16 1, ptr %p
  ret void
b:
  store i32 2, ptr %p
  ret void
}

; unchanged
define void @on_one_path(i1 %c, ptr %p) {
  store i16 7, ptr %p
  br i1 %c, label %a, label %b
a:
  store i16 1, ptr %p
  ret void
b:
  ret void
}

; lacks: i16 7
define void @in_halves(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i16 7, ptr %p
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; lacks: store
define void @by_value(ptr byval(i16) %p) {
  store i16 7, ptr %p
  ret void
}

; lacks: store
define void @put_back(ptr %p) {
  %v = load i16, ptr %p
  store i16 %v, ptr %p
  ret void
}

; unchanged
define void @next_element(ptr %p, i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i32 %i
  store i8 1, ptr %at
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i8 2, ptr %p
  ret void
}
