; An invoke is a call if the callee cannot unwind, or if its pad only passes the exception on.

declare void @work()
declare void @tidy() nounwind
declare i32 @__gxx_personality_v0(...)

define void @src_empty_cleanup() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: valid
define void @tgt_empty_cleanup() personality ptr @__gxx_personality_v0 {
  call void @work()
  ret void
}

define void @src_cleanup_lost() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @tidy()
  resume { ptr, i32 } %e
}

; expect: invalid call
define void @tgt_cleanup_lost() personality ptr @__gxx_personality_v0 {
  call void @work()
  ret void
}

define void @src_nounwind() personality ptr @__gxx_personality_v0 {
  invoke void @work() nounwind to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @tidy()
  resume { ptr, i32 } %e
}

; expect: valid
define void @tgt_nounwind() personality ptr @__gxx_personality_v0 {
  call void @work() nounwind
  ret void
}

define void @src_catch_lost() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}

; expect: invalid unwind
define void @tgt_catch_lost() personality ptr @__gxx_personality_v0 {
  call void @work()
  ret void
}

define void @src_unreachable_pad() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  unreachable
}

; expect: valid
define void @tgt_unreachable_pad() personality ptr @__gxx_personality_v0 {
  call void @work()
  ret void
}
