; The site promises that the call does nothing, so it may go, whatever its callee's body calls.

declare void @event()
declare void @other(i8)

define void @wrapper() {
  call void @event()
  ret void
}

define void @src() {
  call void @wrapper() memory(none) nounwind willreturn
  call void @other(i8 0)
  ret void
}

; expect: valid
define void @tgt() {
  call void @other(i8 0)
  ret void
}
