; Code that moves out of a loop, or within it.

declare void @use(i32)

define void @src_difference(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %stays = icmp slt i32 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %d = sub nsw i32 %a, %b
  %v = sub i32 %d, %i
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

; expect: valid
define void @tgt_difference(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  %d = sub nsw i32 %a, %b
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %stays = icmp slt i32 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %v = sub i32 %d, %i
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @src_division(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %stays = icmp slt i32 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %d = udiv i32 %a, %b
  %v = sub i32 %d, %i
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

; expect: invalid ub
define void @tgt_division(i32 noundef %a, i32 noundef %b, i32 noundef %n) {
entry:
  %d = udiv i32 %a, %b
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %stays = icmp slt i32 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %v = sub i32 %d, %i
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}

define void @src_load(ptr noalias noundef %out, ptr noundef align 4 dereferenceable(4) %in, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %in, align 4
  %w = add i32 %v, 1
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %w, ptr %at, align 4
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: valid
define void @tgt_load(ptr noalias noundef %out, ptr noundef align 4 dereferenceable(4) %in, i64 noundef %n) {
entry:
  %v = load i32, ptr %in, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %w = add i32 %v, 1
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %w, ptr %at, align 4
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define void @src_load_that_may_alias(ptr noundef %out, ptr noundef align 4 dereferenceable(4) %in, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %in, align 4
  %w = add i32 %v, 1
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %w, ptr %at, align 4
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

; expect: invalid memory
define void @tgt_load_that_may_alias(ptr noundef %out, ptr noundef align 4 dereferenceable(4) %in, i64 noundef %n) {
entry:
  %v = load i32, ptr %in, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %w = add i32 %v, 1
  %at = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %w, ptr %at, align 4
  %next = add i64 %i, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret void
}

define i32 @src_sunk(i32 noundef %k, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = xor i32 %i, %k
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  ret i32 %last
}

; expect: valid
define i32 @tgt_sunk(i32 noundef %k, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, %n
  br i1 %stays, label %loop, label %exit
exit:
  %i.last = phi i32 [ %i, %loop ]
  %last = xor i32 %i.last, %k
  ret i32 %last
}
