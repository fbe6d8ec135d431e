; Memory that is kept in a value while a loop runs must be right at each way out.

declare void @may_unwind(i32) memory(none)

define void @src_total(ptr noalias noundef %total, ptr noundef %items, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %total, align 4
  %at = getelementptr inbounds i32, ptr %items, i64 %i
  %item = load i32, ptr %at, align 4
  %new = sub i32 %old, %item
  store i32 %new, ptr %total, align 4
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_total(ptr noalias noundef %total, ptr noundef %items, i64 noundef %n) {
entry:
  %first = load i32, ptr %total, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %at = getelementptr inbounds i32, ptr %items, i64 %i
  %item = load i32, ptr %at, align 4
  %new = sub i32 %old, %item
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  store i32 %new, ptr %total, align 4
  ret void
}

define void @src_total_among_the_items(ptr noundef %total, ptr noundef %items, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %total, align 4
  %at = getelementptr inbounds i32, ptr %items, i64 %i
  %item = load i32, ptr %at, align 4
  %new = sub i32 %old, %item
  store i32 %new, ptr %total, align 4
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid memory
define void @tgt_total_among_the_items(ptr noundef %total, ptr noundef %items, i64 noundef %n) {
entry:
  %first = load i32, ptr %total, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %at = getelementptr inbounds i32, ptr %items, i64 %i
  %item = load i32, ptr %at, align 4
  %new = sub i32 %old, %item
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  store i32 %new, ptr %total, align 4
  ret void
}

define void @src_dead_on_unwind(ptr noalias dead_on_unwind noundef %total) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %total, align 4
  %new = add i32 %old, %i
  store i32 %new, ptr %total, align 4
  call void @may_unwind(i32 %i)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, 2000000000
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_dead_on_unwind(ptr noalias dead_on_unwind noundef %total) {
entry:
  %first = load i32, ptr %total, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %new = add i32 %old, %i
  call void @may_unwind(i32 %i)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, 2000000000
  br i1 %stays, label %loop, label %exit
exit:
  store i32 %new, ptr %total, align 4
  ret void
}

define void @src_seen_on_unwind(ptr noalias noundef %total) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %total, align 4
  %new = add i32 %old, %i
  store i32 %new, ptr %total, align 4
  call void @may_unwind(i32 %i)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, 2000000000
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid memory
define void @tgt_seen_on_unwind(ptr noalias noundef %total) {
entry:
  %first = load i32, ptr %total, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %first, %entry ], [ %new, %loop ]
  %new = add i32 %old, %i
  call void @may_unwind(i32 %i)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, 2000000000
  br i1 %stays, label %loop, label %exit
exit:
  store i32 %new, ptr %total, align 4
  ret void
}
