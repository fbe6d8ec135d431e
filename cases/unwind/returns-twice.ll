; A call that may return twice is not modelled.

@g = global i8 0

declare i32 @mark()
declare void @work()

define i8 @src_once() {
  %a = alloca i8
  store i8 1, ptr %a
  %m = call i32 @mark()
  %r = load i8, ptr %a
  store i8 2, ptr %a
  call void @work()
  ret i8 %r
}

; expect: valid
define i8 @tgt_once() {
  %m = call i32 @mark()
  call void @work()
  ret i8 1
}

define i8 @src_twice() {
  %a = alloca i8
  store i8 1, ptr %a
  %m = call i32 @mark() returns_twice
  %r = load i8, ptr %a
  store i8 2, ptr %a
  call void @work()
  ret i8 %r
}

; expect: unknown
define i8 @tgt_twice() {
  %m = call i32 @mark() returns_twice
  call void @work()
  ret i8 1
}
