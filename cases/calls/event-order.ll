; Events keep their order, their callees and their number.

declare void @a()
declare void @b()

define void @src_kept(i1 %c) {
  call void @a()
  call void @b()
  ret void
}

; expect: valid
define void @tgt_kept(i1 %c) {
  call void @a()
  br label %next
next:
  call void @b()
  ret void
}

define void @src_swapped(i1 %c) {
  call void @a()
  call void @b()
  ret void
}

; expect: invalid call
define void @tgt_swapped(i1 %c) {
  call void @b()
  call void @a()
  ret void
}

define void @src_dropped(i1 %c) {
  call void @a()
  call void @b()
  ret void
}

; expect: invalid call
define void @tgt_dropped(i1 %c) {
  call void @a()
  ret void
}

define void @src_added(i1 %c) {
  call void @a()
  call void @b()
  ret void
}

; expect: invalid call
define void @tgt_added(i1 %c) {
  call void @a()
  call void @b()
  call void @b()
  ret void
}
