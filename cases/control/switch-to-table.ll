; A switch becomes a lookup in a constant.

@table = private unnamed_addr constant [3 x i8] [i8 9, i8 4, i8 6]

define i8 @src_in_range(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 0, label %a i32 1, label %b i32 2, label %c ]
a:
  ret i8 9
b:
  ret i8 4
c:
  ret i8 6
other:
  ret i8 0
}

; expect: valid
define i8 @tgt_in_range(i32 %x) {
entry:
  %in = icmp ult i32 %x, 3
  br i1 %in, label %look, label %other
look:
  %p = getelementptr inbounds i8, ptr @table, i32 %x
  %r = load i8, ptr %p
  ret i8 %r
other:
  ret i8 0
}

define i8 @src_past_the_end(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 0, label %a i32 1, label %b i32 2, label %c ]
a:
  ret i8 9
b:
  ret i8 4
c:
  ret i8 6
other:
  ret i8 0
}

; expect: invalid ub
define i8 @tgt_past_the_end(i32 %x) {
entry:
  %in = icmp ult i32 %x, 4
  br i1 %in, label %look, label %other
look:
  %p = getelementptr inbounds i8, ptr @table, i32 %x
  %r = load i8, ptr %p
  ret i8 %r
other:
  ret i8 0
}
