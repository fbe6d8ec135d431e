; A call through a pointer needs a callee, and has the attributes of the one that it reaches.

declare void @f()
declare void @g()
declare void @calm() nounwind

define void @src_promoted(i1 %c) {
  %p = select i1 %c, ptr @f, ptr @g
  call void %p()
  ret void
}

; expect: valid
define void @tgt_promoted(i1 %c) {
  %k = freeze i1 %c
  br i1 %k, label %yes, label %no
yes:
  call void @f()
  ret void
no:
  call void @g()
  ret void
}

define void @src_crossed(i1 %c) {
  %p = select i1 %c, ptr @f, ptr @g
  call void %p()
  ret void
}

; expect: invalid call
define void @tgt_crossed(i1 %c) {
  %k = freeze i1 %c
  br i1 %k, label %yes, label %no
yes:
  call void @g()
  ret void
no:
  call void @f()
  ret void
}

define i1 @src_called(ptr %p) {
  call void %p()
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; expect: valid
define i1 @tgt_called(ptr %p) {
  call void %p()
  ret i1 false
}

define i1 @src_not_called(ptr %p) {
  call void @f()
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_not_called(ptr %p) {
  call void @f()
  ret i1 false
}

define void @src_reaches_nounwind(i1 noundef %c) {
  %p = select i1 %c, ptr @calm, ptr @calm
  call void %p()
  ret void
}

; expect: valid
define void @tgt_reaches_nounwind(i1 noundef %c) {
  %p = select i1 %c, ptr @calm, ptr @calm
  call void %p() nounwind
  ret void
}

define void @src_may_reach_other(i1 noundef %c) {
  %p = select i1 %c, ptr @calm, ptr @f
  call void %p()
  ret void
}

; expect: invalid ub
define void @tgt_may_reach_other(i1 noundef %c) {
  %p = select i1 %c, ptr @calm, ptr @f
  call void %p() nounwind
  ret void
}
