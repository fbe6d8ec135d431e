; The extension was moved above the sign test that justified its nneg, and the test now reads it.

define i64 @src(ptr noundef %slot) {
entry:
  %index = load i32, ptr %slot
  %missing = icmp slt i32 %index, 0
  br i1 %missing, label %none, label %found
found:
  %wide = zext nneg i32 %index to i64
  ret i64 %wide
none:
  ret i64 0
}

; expect: invalid ub
define i64 @tgt(ptr noundef %slot) {
entry:
  %index = load i32, ptr %slot
  %wide = zext nneg i32 %index to i64
  %narrow = trunc i64 %wide to i32
  %missing = icmp slt i32 %narrow, 0
  br i1 %missing, label %none, label %found
found:
  ret i64 %wide
none:
  ret i64 0
}
