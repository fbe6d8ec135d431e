; Clauses are tried in order, and a catch-all takes everything.

@A = external constant ptr
@B = external constant ptr

declare void @work()
declare i32 @__gxx_personality_v0(...)

define i32 @src_repeated() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: valid
define i32 @tgt_repeated() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_after_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: valid
define i32 @tgt_after_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_before_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_before_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_swapped() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_swapped() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @B catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A catch ptr @B
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: invalid unwind
define i32 @tgt_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_after_empty_filter() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: valid
define i32 @tgt_after_empty_filter() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_cleanup_with_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: valid
define i32 @tgt_cleanup_with_catch_all() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

define i32 @src_cleanup_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}

; expect: invalid unwind
define i32 @tgt_cleanup_dropped() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  %s = extractvalue { ptr, i32 } %e, 1
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @A)
  %is = icmp eq i32 %s, %a
  %r = select i1 %is, i32 1, i32 2
  ret i32 %r
}
