; A choice that is made in a loop is made anew in each iteration, and a value that comes round keeps its choices.

declare void @use(i32)
declare void @use_float(float)

; A freeze may leave a loop, but not enter one.
define void @src_freeze_hoisted(i32 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = freeze i32 %x
  call void @use(i32 %f)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_freeze_hoisted(i32 %x, i32 noundef %n) {
entry:
  %f = freeze i32 %x
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %f)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @src_freeze_sunk(i32 %x, i32 noundef %n) {
entry:
  %f = freeze i32 %x
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %f)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: invalid call
define void @tgt_freeze_sunk(i32 %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = freeze i32 %x
  call void @use(i32 %f)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The same holds for the payload of a NaN.
define void @src_nan_hoisted(float noundef %x, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = fadd float %x, 1.0
  call void @use_float(float %f)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: valid
define void @tgt_nan_hoisted(float noundef %x, i32 noundef %n) {
entry:
  %f = fadd float %x, 1.0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use_float(float %f)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Lanes that vary together may not come to vary apart.
define i2 @src_lanes_together(i32 noundef %n) {
entry:
  %first = select i1 undef, <2 x i1> splat (i1 true), <2 x i1> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i1> [ %first, %entry ], [ %v, %loop ]
  %unused = add i32 %i, 2
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = bitcast <2 x i1> %v to i2
  ret i2 %r
}

; expect: valid
define i2 @tgt_lanes_together(i32 noundef %n) {
entry:
  %first = select i1 undef, <2 x i1> splat (i1 true), <2 x i1> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i1> [ %first, %entry ], [ %v, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = bitcast <2 x i1> %v to i2
  ret i2 %r
}

define i2 @src_lanes_apart(i32 noundef %n) {
entry:
  %first = select i1 undef, <2 x i1> splat (i1 true), <2 x i1> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i1> [ %first, %entry ], [ %v, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = bitcast <2 x i1> %v to i2
  ret i2 %r
}

; expect: invalid undef
define i2 @tgt_lanes_apart(i32 noundef %n) {
entry:
  %first = select <2 x i1> undef, <2 x i1> splat (i1 true), <2 x i1> zeroinitializer
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i1> [ %first, %entry ], [ %v, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = bitcast <2 x i1> %v to i2
  ret i2 %r
}

define i2 @src_one_lane_for_two(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i1 [ undef, %entry ], [ %v, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %wide = zext i1 %v to i2
  %r = mul i2 %wide, 3
  ret i2 %r
}

; expect: invalid undef
define i2 @tgt_one_lane_for_two(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi <2 x i1> [ undef, %entry ], [ %v, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = bitcast <2 x i1> %v to i2
  ret i2 %r
}

; Only the second iteration has undef.
define i1 @src_undef_comes_round(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i1 [ 0, %entry ], [ undef, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = and i1 %v, false
  ret i1 %r
}

; expect: invalid undef
define i1 @tgt_undef_comes_round(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = phi i1 [ 0, %entry ], [ undef, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = xor i1 %v, %v
  ret i1 %r
}
