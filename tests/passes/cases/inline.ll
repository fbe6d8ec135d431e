declare void @risky(i8)
declare void @keep(ptr)
declare i32 @__gxx_personality_v0(...)

; removed
define internal i8 @leaf(i8 %x) {
  %t = icmp eq i8 %x, 0
  br i1 %t, label %a, label %b
a:
  ret i8 1
b:
  ret i8 %x
}

; lacks: call
define i8 @middle(i8 %x) {
  %r = call i8 @leaf(i8 %x)
  ret i8 %r
}

; lacks: call
define i8 @top(i8 %x) {
  %r = call i8 @middle(i8 %x)
  ret i8 %r
}

define weak i8 @replaceable() {
  ret i8 0
}

; unchanged
define i8 @calls_replaceable() {
  %r = call i8 @replaceable()
  ret i8 %r
}

define i8 @refuses() noinline {
  ret i8 0
}

; unchanged
define i8 @calls_refuser() {
  %r = call i8 @refuses()
  ret i8 %r
}

; unchanged
define i8 @recursive(i8 %x) {
  %r = call i8 @recursive(i8 %x)
  ret i8 %r
}

define void @scribble(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}

; has: memcpy
define void @passes_by_value(ptr %p) {
  call void @scribble(ptr byval(i8) %p)
  ret void
}

define void @has_frame() {
  %a = alloca i8
  call void @keep(ptr %a)
  ret void
}

; has: lifetime.start
define void @calls_frame() {
  call void @has_frame()
  ret void
}

define void @cleans_up() personality ptr @__gxx_personality_v0 {
  call void @risky(i8 1)
  invoke void @risky(i8 2) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @risky(i8 3)
  resume { ptr, i32 } %e
}

; lacks: void @cleans_up(
define i8 @cleans_up_too() personality ptr @__gxx_personality_v0 {
start:
  invoke void @cleans_up() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %k = phi i8 [ 5, %start ]
  %e = landingpad { ptr, i32 } cleanup
  call void @risky(i8 %k)
  resume { ptr, i32 } %e
}

; unchanged
define i8 @catches() personality ptr @__gxx_personality_v0 {
start:
  invoke void @cleans_up() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %k = phi i8 [ 5, %start ]
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 %k
}
