; `dereferenceable` alone does not allow a store that the source lacks.

define void @src_perhaps_constant(ptr noalias noundef dereferenceable(1) %p, i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  store i8 1, ptr %p
  br label %no
no:
  ret void
}

; expect: invalid ub
define void @tgt_perhaps_constant(ptr noalias noundef dereferenceable(1) %p, i1 noundef %c) {
  %old = load i8, ptr %p
  %new = select i1 %c, i8 1, i8 %old
  store i8 %new, ptr %p
  ret void
}
