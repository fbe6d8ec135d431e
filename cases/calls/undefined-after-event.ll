; Undefined behaviour that is reached excuses the events before it too.

declare void @f()

define void @src_reached() {
  call void @f() nounwind willreturn
  unreachable
}

; expect: valid
define void @tgt_reached() {
  unreachable
}

define void @src_perhaps_not() {
  call void @f() nounwind
  unreachable
}

; expect: invalid ub
define void @tgt_perhaps_not() {
  unreachable
}
