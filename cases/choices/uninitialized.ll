; A new alloca holds undef.

define i32 @src_folded(i1 noundef %c) {
entry:
  %p = alloca i32
  br i1 %c, label %set, label %get
set:
  store i32 5, ptr %p
  br label %get
get:
  %r = load i32, ptr %p
  ret i32 %r
}

; expect: valid
define i32 @tgt_folded(i1 noundef %c) {
  ret i32 5
}

define i32 @src_poisoned(i1 noundef %c) {
entry:
  %p = alloca i32
  br i1 %c, label %set, label %get
set:
  store i32 5, ptr %p
  br label %get
get:
  %r = load i32, ptr %p
  ret i32 %r
}

; expect: invalid poison
define i32 @tgt_poisoned(i1 noundef %c) {
  %r = select i1 %c, i32 5, i32 poison
  ret i32 %r
}
