; A branch on poison is undefined, and a select on it is only poison.

define i8 @src_bare(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_bare(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @src_frozen(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

; expect: valid
define i8 @tgt_frozen(i1 %c) {
entry:
  %f = freeze i1 %c
  br i1 %f, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}
