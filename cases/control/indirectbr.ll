; A jump through one of two block addresses is a branch.

define i8 @src_same(i1 noundef %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@src_same, %a), ptr blockaddress(@src_same, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i8 1
b:
  ret i8 2
}

; expect: valid
define i8 @tgt_same(i1 noundef %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}

define i8 @src_swapped(i1 noundef %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@src_swapped, %a), ptr blockaddress(@src_swapped, %b)
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i8 1
b:
  ret i8 2
}

; expect: invalid value
define i8 @tgt_swapped(i1 noundef %c) {
  %r = select i1 %c, i8 2, i8 1
  ret i8 %r
}
