; Counters that are widened, merged, reduced in strength, or replaced by their last values.

declare void @use(i32)
declare void @wide(i64)

define void @src_widened(i32 noundef %first, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @wide(i64 %index)
  %next = add nsw i32 %i, 1
  %stays = icmp ne i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_widened(i32 noundef %first, i32 noundef %n) {
entry:
  %start = sext i32 %first to i64
  %end = sext i32 %n to i64
  br label %loop
loop:
  %index = phi i64 [ %start, %entry ], [ %next, %loop ]
  call void @wide(i64 %index)
  %next = add nsw i64 %index, 1
  %stays = icmp ne i64 %next, %end
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_widened_though_it_wraps(i32 noundef %first, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @wide(i64 %index)
  %next = add i32 %i, 1
  %stays = icmp ne i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid call
define void @tgt_widened_though_it_wraps(i32 noundef %first, i32 noundef %n) {
entry:
  %start = sext i32 %first to i64
  %end = sext i32 %n to i64
  br label %loop
loop:
  %index = phi i64 [ %start, %entry ], [ %next, %loop ]
  call void @wide(i64 %index)
  %next = add i64 %index, 1
  %stays = icmp ne i64 %next, %end
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_reduced(i32 noundef %base, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul i32 %i, 12
  %at = add i32 %scaled, %base
  call void @use(i32 %at)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_reduced(i32 noundef %base, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi i32 [ %base, %entry ], [ %after, %loop ]
  %after = add i32 %at, 12
  call void @use(i32 %at)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_reduced_with_a_flag(i32 noundef %base, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul i32 %i, 12
  %at = add i32 %scaled, %base
  call void @use(i32 %at)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid call
define void @tgt_reduced_with_a_flag(i32 noundef %base, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi i32 [ %base, %entry ], [ %after, %loop ]
  %after = add nuw i32 %at, 12
  call void @use(i32 %at)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_merged(i32 noundef %base, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = phi i32 [ %base, %entry ], [ %after, %loop ]
  %after = add i32 %at, 12
  call void @use(i32 %at)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_merged(i32 noundef %base, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul i32 %i, 12
  %at = add i32 %scaled, %base
  call void @use(i32 %at)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define i16 @src_triangle(i16 noundef %n) {
entry:
  br label %test
test:
  %i = phi i16 [ 0, %entry ], [ %next, %body ]
  %sum = phi i16 [ 0, %entry ], [ %more, %body ]
  %stays = icmp ne i16 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %more = add i16 %sum, %i
  %next = add i16 %i, 1
  br label %test
exit:
  ret i16 %sum
}

; expect: valid
define i16 @tgt_triangle(i16 noundef %n) {
  %less = add i16 %n, -1
  %a = zext i16 %n to i17
  %b = zext i16 %less to i17
  %product = mul i17 %a, %b
  %half = lshr i17 %product, 1
  %sum = trunc i17 %half to i16
  ret i16 %sum
}

define void @src_reused_without_its_flag(i8 noundef %first, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %unused = add nsw i8 %i, 1
  %next = add i8 %i, 1
  %shown = zext i8 %next to i32
  call void @use(i32 %shown)
  %stays = icmp ne i8 %i, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_reused_without_its_flag(i8 noundef %first, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %shown = zext i8 %next to i32
  call void @use(i32 %shown)
  %stays = icmp ne i8 %i, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_reused_with_its_flag(i8 noundef %first, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %unused = add nsw i8 %i, 1
  %next = add i8 %i, 1
  %shown = zext i8 %next to i32
  call void @use(i32 %shown)
  %stays = icmp ne i8 %i, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid call
define void @tgt_reused_with_its_flag(i8 noundef %first, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 1
  %shown = zext i8 %next to i32
  call void @use(i32 %shown)
  %stays = icmp ne i8 %i, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}
