; What a clause takes depends on the personality.

@A = external constant ptr

declare void @work()
declare i32 @__gxx_personality_v0(...)
declare i32 @other(...)

define i8 @src_same() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  %r = add i8 1, 1
  ret i8 %r
}

; expect: valid
define i8 @tgt_same() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i8 2
}

define i8 @src_different() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  %r = add i8 1, 1
  ret i8 %r
}

; expect: unknown
define i8 @tgt_different() personality ptr @other {
  invoke void @work() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @A
  ret i8 2
}
