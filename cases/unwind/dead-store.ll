; The caller sees memory after an unwind, unless the argument is `dead_on_unwind`.

declare void @work()

define void @src_dead(ptr noalias dead_on_unwind %p) {
  store i16 3, ptr %p
  call void @work()
  store i16 9, ptr %p
  ret void
}

; expect: valid
define void @tgt_dead(ptr noalias dead_on_unwind %p) {
  call void @work()
  store i16 9, ptr %p
  ret void
}

define void @src_no_unwind(ptr noalias %p) {
  store i16 3, ptr %p
  call void @work() nounwind
  store i16 9, ptr %p
  ret void
}

; expect: valid
define void @tgt_no_unwind(ptr noalias %p) {
  call void @work() nounwind
  store i16 9, ptr %p
  ret void
}

define void @src_seen_by_caller(ptr noalias %p) {
  store i16 3, ptr %p
  call void @work()
  store i16 9, ptr %p
  ret void
}

; expect: invalid
define void @tgt_seen_by_caller(ptr noalias %p) {
  call void @work()
  store i16 9, ptr %p
  ret void
}

define void @src_seen_by_callee(ptr dead_on_unwind %p) {
  store i16 3, ptr %p
  call void @work()
  store i16 9, ptr %p
  ret void
}

; expect: invalid call
define void @tgt_seen_by_callee(ptr dead_on_unwind %p) {
  call void @work()
  store i16 9, ptr %p
  ret void
}
