; Loops that become one call, or work on vectors.

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i8 @llvm.vector.reduce.add.v2i8(<2 x i8>)

define void @src_copy(ptr noalias noundef %to, ptr noundef %from, i64 noundef %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %stays = icmp ult i64 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %in = getelementptr inbounds i8, ptr %from, i64 %i
  %byte = load i8, ptr %in, align 1
  %out = getelementptr inbounds i8, ptr %to, i64 %i
  store i8 %byte, ptr %out, align 1
  %next = add i64 %i, 1
  br label %test
exit:
  ret void
}

; expect: valid
define void @tgt_copy(ptr noalias noundef %to, ptr noundef %from, i64 noundef %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

define void @src_copy_that_may_overlap(ptr noundef %to, ptr noundef %from, i64 noundef %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %stays = icmp ult i64 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %in = getelementptr inbounds i8, ptr %from, i64 %i
  %byte = load i8, ptr %in, align 1
  %out = getelementptr inbounds i8, ptr %to, i64 %i
  store i8 %byte, ptr %out, align 1
  %next = add i64 %i, 1
  br label %test
exit:
  ret void
}

; expect: invalid ub
define void @tgt_copy_that_may_overlap(ptr noundef %to, ptr noundef %from, i64 noundef %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

define void @src_fill(ptr noundef %to, i8 noundef %byte, i64 noundef %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %stays = icmp ult i64 %i, %n
  br i1 %stays, label %body, label %exit
body:
  %out = getelementptr inbounds i8, ptr %to, i64 %i
  store i8 %byte, ptr %out, align 1
  %next = add i64 %i, 1
  br label %test
exit:
  ret void
}

; expect: valid
define void @tgt_fill(ptr noundef %to, i8 noundef %byte, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %to, i8 %byte, i64 %n, i1 false)
  ret void
}

define i8 @src_lanes(ptr noundef %items, i8 noundef %pairs) {
entry:
  %count = zext i8 %pairs to i16
  %half = add i16 %count, 1
  %n = shl i16 %half, 1
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i8, ptr %items, i16 %i
  %item = load i8, ptr %at, align 1
  %more = add i8 %sum, %item
  %next = add i16 %i, 1
  %done = icmp eq i16 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %more
}

; expect: valid
define i8 @tgt_lanes(ptr noundef %items, i8 noundef %pairs) {
entry:
  %count = zext i8 %pairs to i16
  %half = add i16 %count, 1
  %n = shl i16 %half, 1
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <2 x i8> [ zeroinitializer, %entry ], [ %more, %loop ]
  %at = getelementptr i8, ptr %items, i16 %i
  %item = load <2 x i8>, ptr %at, align 1
  %more = add <2 x i8> %sum, %item
  %next = add i16 %i, 2
  %done = icmp eq i16 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %total = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %more)
  ret i8 %total
}
