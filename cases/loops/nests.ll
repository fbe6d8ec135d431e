; Loops in loops, and loops with several ways out.

declare void @use(i32)

define i32 @src_row_start(i32 noundef %rows, i32 noundef %width, i32 noundef %wanted) {
entry:
  br label %row
row:
  %y = phi i32 [ 0, %entry ], [ %y.next, %row.end ]
  br label %column
column:
  %x = phi i32 [ 0, %row ], [ %x.next, %column.end ]
  %start = shl i32 %y, 4
  %at = add i32 %start, %x
  %is_it = icmp eq i32 %at, %wanted
  br i1 %is_it, label %found, label %column.end
column.end:
  call void @use(i32 %at)
  %x.next = add i32 %x, 1
  %x.stays = icmp ult i32 %x.next, %width
  br i1 %x.stays, label %column, label %row.end
row.end:
  %y.next = add i32 %y, 1
  %y.stays = icmp ult i32 %y.next, %rows
  br i1 %y.stays, label %row, label %missed
found:
  ret i32 %x
missed:
  ret i32 -1
}

; expect: valid
define i32 @tgt_row_start(i32 noundef %rows, i32 noundef %width, i32 noundef %wanted) {
entry:
  br label %row
row:
  %y = phi i32 [ 0, %entry ], [ %y.next, %row.end ]
  %start = shl i32 %y, 4
  br label %column
column:
  %x = phi i32 [ 0, %row ], [ %x.next, %column.end ]
  %at = add i32 %start, %x
  %is_it = icmp eq i32 %at, %wanted
  br i1 %is_it, label %found, label %column.end
column.end:
  call void @use(i32 %at)
  %x.next = add i32 %x, 1
  %x.stays = icmp ult i32 %x.next, %width
  br i1 %x.stays, label %column, label %row.end
row.end:
  %y.next = add i32 %y, 1
  %y.stays = icmp ult i32 %y.next, %rows
  br i1 %y.stays, label %row, label %missed
found:
  ret i32 %x
missed:
  ret i32 -1
}
