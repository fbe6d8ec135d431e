; A store that sinks past an invoke is needed on both of its edges.

declare void @work() memory(inaccessiblemem: readwrite) nofree
declare i32 @__gxx_personality_v0(...)

define void @src_both_edges(ptr %p) personality ptr @__gxx_personality_v0 {
  store i8 1, ptr %p
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: valid
define void @tgt_both_edges(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  store i8 1, ptr %p
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr %p
  resume { ptr, i32 } %e
}

define void @src_one_edge(ptr %p) personality ptr @__gxx_personality_v0 {
  store i8 1, ptr %p
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: invalid
define void @tgt_one_edge(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  store i8 1, ptr %p
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
