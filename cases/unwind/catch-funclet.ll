; Handlers are tried in order, and leaving one may run a destructor.

@A = external global ptr
@B = external global ptr
@g = global i8 0

declare void @work()
declare i32 @__CxxFrameHandler3(...)

define i8 @src_after_catch_all() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_all, label %catch_a] unwind to caller
catch_a:
  %a = catchpad within %s [ptr @A, i32 0, ptr null]
  catchret from %a to label %after_a
after_a:
  ret i8 1
catch_all:
  %all = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %all to label %after_all
after_all:
  ret i8 3
}

; expect: valid
define i8 @tgt_after_catch_all() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_all] unwind to caller
catch_all:
  %all = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %all to label %after_all
after_all:
  ret i8 3
}

define i8 @src_before_catch_all() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_a, label %catch_all] unwind to caller
catch_a:
  %a = catchpad within %s [ptr @A, i32 0, ptr null]
  catchret from %a to label %after_a
after_a:
  ret i8 1
catch_all:
  %all = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %all to label %after_all
after_all:
  ret i8 3
}

; expect: invalid
define i8 @tgt_before_catch_all() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_all] unwind to caller
catch_all:
  %all = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %all to label %after_all
after_all:
  ret i8 3
}

define i8 @src_swapped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_a, label %catch_b] unwind to caller
catch_a:
  %a = catchpad within %s [ptr @A, i32 0, ptr null]
  catchret from %a to label %after_a
after_a:
  ret i8 1
catch_b:
  %b = catchpad within %s [ptr @B, i32 0, ptr null]
  catchret from %b to label %after_b
after_b:
  ret i8 2
}

; expect: invalid
define i8 @tgt_swapped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_b, label %catch_a] unwind to caller
catch_a:
  %a = catchpad within %s [ptr @A, i32 0, ptr null]
  catchret from %a to label %after_a
after_a:
  ret i8 1
catch_b:
  %b = catchpad within %s [ptr @B, i32 0, ptr null]
  catchret from %b to label %after_b
after_b:
  ret i8 2
}

define i8 @src_dropped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_a, label %catch_b] unwind to caller
catch_a:
  %a = catchpad within %s [ptr @A, i32 0, ptr null]
  catchret from %a to label %after_a
after_a:
  ret i8 1
catch_b:
  %b = catchpad within %s [ptr @B, i32 0, ptr null]
  catchret from %b to label %after_b
after_b:
  ret i8 2
}

; expect: invalid
define i8 @tgt_dropped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch_a] unwind to caller
catch_a:
  %a = catchpad within %s [ptr @A, i32 0, ptr null]
  catchret from %a to label %after_a
after_a:
  ret i8 1
}

define i8 @src_private_across_catchret() personality ptr @__CxxFrameHandler3 {
  %l = alloca i8
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  store i8 1, ptr %l
  catchret from %c to label %after
after:
  %r = load i8, ptr %l
  ret i8 %r
}

; expect: valid
define i8 @tgt_private_across_catchret() personality ptr @__CxxFrameHandler3 {
  %l = alloca i8
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  store i8 1, ptr %l
  catchret from %c to label %after
after:
  ret i8 1
}

define i8 @src_global_across_catchret() personality ptr @__CxxFrameHandler3 {
  %l = alloca i8
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  store i8 1, ptr @g
  catchret from %c to label %after
after:
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: invalid
define i8 @tgt_global_across_catchret() personality ptr @__CxxFrameHandler3 {
  %l = alloca i8
  invoke void @work() to label %done unwind label %dispatch
done:
  ret i8 0
dispatch:
  %s = catchswitch within none [label %catch] unwind to caller
catch:
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  store i8 1, ptr @g
  catchret from %c to label %after
after:
  ret i8 1
}
