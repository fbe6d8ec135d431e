declare void @risky(i8)
declare void @note(i8)
declare i32 @__CxxFrameHandler3(...)

; has: %k.spill
; lacks: phi
define void @cleanup() personality ptr @__CxxFrameHandler3 {
start:
  invoke void @risky(i8 1) to label %second unwind label %pad
second:
  invoke void @risky(i8 2) to label %done unwind label %pad
pad:
  %k = phi i8 [ 1, %start ], [ 2, %second ]
  %in = cleanuppad within none []
  call void @note(i8 %k) [ "funclet"(token %in) ]
  cleanupret from %in unwind to caller
done:
  ret void
}

; has: %k.reload
; lacks: phi
define i8 @dispatch() personality ptr @__CxxFrameHandler3 {
start:
  invoke void @risky(i8 1) to label %second unwind label %pick
second:
  invoke void @risky(i8 2) to label %done unwind label %pick
pick:
  %k = phi i8 [ 1, %start ], [ 2, %second ]
  %s = catchswitch within none [ label %catch ] unwind to caller
catch:
  %in = catchpad within %s [ ptr null, i32 64, ptr null ]
  catchret from %in to label %caught
caught:
  ret i8 %k
done:
  ret i8 0
}

; lacks: phi
; has: store volatile i8 2
; has: store volatile i8 1
define void @shared_block(ptr %p) personality ptr @__CxxFrameHandler3 {
start:
  invoke void @risky(i8 1) to label %first unwind label %pad
first:
  br label %shared
pad:
  %in = cleanuppad within none []
  br label %shared
shared:
  %k = phi i8 [ 1, %first ], [ 2, %pad ]
  store volatile i8 %k, ptr %p
  call void @llvm.trap()
  unreachable
}

; lacks: @note
define void @without_bundle() personality ptr @__CxxFrameHandler3 {
  invoke void @risky(i8 1) to label %done unwind label %pad
pad:
  %in = cleanuppad within none []
  call void @note(i8 0)
  cleanupret from %in unwind to caller
done:
  ret void
}

; unchanged
define i8 @no_funclets(i8 %x) {
  %r = add i8 %x, 0
  ret i8 %r
}
