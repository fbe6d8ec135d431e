; A call whose result is unused may go only if it returns, does not unwind and writes nothing.

declare void @idle() nounwind willreturn memory(read)
declare void @spins() nounwind memory(read)
declare void @throws() willreturn memory(none)
declare void @writes() nounwind willreturn memory(inaccessiblemem: write)

define void @src_idle() {
  call void @idle()
  ret void
}

; expect: valid
define void @tgt_idle() {
  ret void
}

define void @src_spins() {
  call void @spins()
  ret void
}

; expect: invalid
define void @tgt_spins() {
  ret void
}

define void @src_throws() {
  call void @throws()
  ret void
}

; expect: invalid
define void @tgt_throws() {
  ret void
}

define void @src_writes() {
  call void @writes()
  ret void
}

; expect: invalid call
define void @tgt_writes() {
  ret void
}
