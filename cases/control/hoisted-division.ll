; Only undefined behaviour that is reached excuses the target.

define i32 @src_bare(i32 noundef %x, i32 noundef %y) {
entry:
  %z = icmp eq i32 %y, 0
  br i1 %z, label %zero, label %divide
divide:
  %q = udiv i32 %x, %y
  ret i32 %q
zero:
  ret i32 0
}

; expect: invalid ub
define i32 @tgt_bare(i32 noundef %x, i32 noundef %y) {
  %z = icmp eq i32 %y, 0
  %q = udiv i32 %x, %y
  %r = select i1 %z, i32 0, i32 %q
  ret i32 %r
}

define i32 @src_guarded(i32 noundef %x, i32 noundef %y) {
entry:
  %z = icmp eq i32 %y, 0
  br i1 %z, label %zero, label %divide
divide:
  %q = udiv i32 %x, %y
  ret i32 %q
zero:
  ret i32 0
}

; expect: valid
define i32 @tgt_guarded(i32 noundef %x, i32 noundef %y) {
  %z = icmp eq i32 %y, 0
  %d = select i1 %z, i32 1, i32 %y
  %q = udiv i32 %x, %d
  %r = select i1 %z, i32 0, i32 %q
  ret i32 %r
}
