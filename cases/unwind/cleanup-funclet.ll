; A cleanup funclet always runs, and its calls need their bundle.

declare void @work()
declare void @tidy() nounwind
declare i32 @__CxxFrameHandler3(...)

define void @src_empty() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %t = cleanuppad within none []
  cleanupret from %t unwind to caller
}

; expect: valid
define void @tgt_empty() personality ptr @__CxxFrameHandler3 {
  call void @work()
  ret void
}

define void @src_lost() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %t = cleanuppad within none []
  call void @tidy() [ "funclet"(token %t) ]
  cleanupret from %t unwind to caller
}

; expect: invalid call
define void @tgt_lost() personality ptr @__CxxFrameHandler3 {
  call void @work()
  ret void
}

define void @src_bundle_dropped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %t = cleanuppad within none []
  call void @tidy() [ "funclet"(token %t) ]
  cleanupret from %t unwind to caller
}

; expect: invalid ub
define void @tgt_bundle_dropped() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %t = cleanuppad within none []
  call void @tidy()
  cleanupret from %t unwind to caller
}

define void @src_merged() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %t = cleanuppad within none []
  cleanupret from %t unwind label %outer
outer:
  %u = cleanuppad within none []
  call void @tidy() [ "funclet"(token %u) ]
  cleanupret from %u unwind to caller
}

; expect: valid
define void @tgt_merged() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %t = cleanuppad within none []
  call void @tidy() [ "funclet"(token %t) ]
  cleanupret from %t unwind to caller
}
