; A callee that reads nothing does the same when called again, and cannot see a byval copy.

declare void @reset(i8) memory(write) nounwind willreturn
declare void @take(ptr byval(i8)) memory(write)
@g = global i8 0

define void @src_repeated() {
  call void @reset(i8 1)
  call void @reset(i8 1)
  ret void
}

; expect: unknown a repeated call that reads no memory
define void @tgt_repeated() {
  call void @reset(i8 1)
  ret void
}

define void @src_other_argument() {
  call void @reset(i8 1)
  call void @reset(i8 2)
  ret void
}

; expect: invalid
define void @tgt_other_argument() {
  call void @reset(i8 1)
  ret void
}

define void @src_copy() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @take(ptr byval(i8) %a)
  ret void
}

; expect: unknown a byval copy that the callee may not read
define void @tgt_copy() {
  %a = alloca i8
  call void @take(ptr byval(i8) %a)
  ret void
}

define void @src_forbidden_copy() {
  call void @take(ptr byval(i8) @g) memory(none)
  ret void
}

; expect: unknown a byval copy that the callee may not read
define void @tgt_forbidden_copy() memory(none) {
  call void @take(ptr byval(i8) @g) memory(none)
  ret void
}
