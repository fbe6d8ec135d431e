; `dead_on_unwind` says nothing of the function's own handlers.

declare void @work()
declare i32 @__gxx_personality_v0(...)

define i8 @src_resumed(ptr noalias dead_on_unwind %p) personality ptr @__gxx_personality_v0 {
  store i8 1, ptr %p
  invoke void @work() to label %done unwind label %pad
done:
  store i8 2, ptr %p
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: valid
define i8 @tgt_resumed(ptr noalias dead_on_unwind %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  store i8 2, ptr %p
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define i8 @src_handled(ptr noalias dead_on_unwind %p) personality ptr @__gxx_personality_v0 {
  store i8 1, ptr %p
  invoke void @work() to label %done unwind label %pad
done:
  store i8 2, ptr %p
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid
define i8 @tgt_handled(ptr noalias dead_on_unwind %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  store i8 2, ptr %p
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %r = load i8, ptr %p
  ret i8 %r
}
