; The caller sees which exception leaves.

declare void @work()
declare i32 @__gxx_personality_v0(...)

define void @src_rebuilt() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %first
done:
  ret void
first:
  %e = landingpad { ptr, i32 } cleanup
  invoke void @work() to label %again unwind label %second
again:
  resume { ptr, i32 } %e
second:
  %f = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %f
}

; expect: valid
define void @tgt_rebuilt() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %first
done:
  ret void
first:
  %e = landingpad { ptr, i32 } cleanup
  invoke void @work() to label %again unwind label %second
again:
  resume { ptr, i32 } %e
second:
  %f = landingpad { ptr, i32 } cleanup
  %x = extractvalue { ptr, i32 } %f, 0
  %g = insertvalue { ptr, i32 } %f, ptr %x, 0
  resume { ptr, i32 } %g
}

define void @src_the_earlier() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %first
done:
  ret void
first:
  %e = landingpad { ptr, i32 } cleanup
  invoke void @work() to label %again unwind label %second
again:
  resume { ptr, i32 } %e
second:
  %f = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %f
}

; expect: invalid unwind
define void @tgt_the_earlier() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %first
done:
  ret void
first:
  %e = landingpad { ptr, i32 } cleanup
  invoke void @work() to label %again unwind label %second
again:
  resume { ptr, i32 } %e
second:
  %f = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
