; The source stores to one of two places, so a target that stores to neither is wrong.

@a = global i8 0
@b = global i8 0

define void @src_one() {
  %c = freeze i1 poison
  %p = select i1 %c, ptr @a, ptr @b
  store i8 1, ptr %p
  ret void
}

; expect: valid
define void @tgt_one() {
  store i8 1, ptr @b
  ret void
}

define void @src_neither() {
  %c = freeze i1 poison
  %p = select i1 %c, ptr @a, ptr @b
  store i8 1, ptr %p
  ret void
}

; expect: invalid
define void @tgt_neither() {
  ret void
}
