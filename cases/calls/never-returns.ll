; A call that never returns exposes only what the callee may read.

@g = global i8 0

declare void @halt() noreturn nounwind

define void @src_blind() {
  store i8 1, ptr @g
  call void @halt() memory(inaccessiblemem: readwrite)
  unreachable
}

; expect: valid
define void @tgt_blind() {
  call void @halt() memory(inaccessiblemem: readwrite)
  unreachable
}

define void @src_reads() {
  store i8 1, ptr @g
  call void @halt()
  unreachable
}

; expect: invalid call
define void @tgt_reads() {
  call void @halt()
  unreachable
}
