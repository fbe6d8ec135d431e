; Searches and conversions of constants.

@hello = constant [6 x i8] c"hello\00"
@number = constant [5 x i8] c" -12\00"

declare ptr @strrchr(ptr, i32)
declare i32 @atoi(ptr)
declare i64 @strcspn(ptr, ptr)

define ptr @src_last() {
  %r = call ptr @strrchr(ptr @hello, i32 108)
  ret ptr %r
}

; expect: valid
define ptr @tgt_last() {
  ret ptr getelementptr (i8, ptr @hello, i64 3)
}

define ptr @src_first() {
  %r = call ptr @strrchr(ptr @hello, i32 108)
  ret ptr %r
}

; expect: unknown
define ptr @tgt_first() {
  ret ptr getelementptr (i8, ptr @hello, i64 2)
}

define i32 @src_number() {
  %r = call i32 @atoi(ptr @number)
  ret i32 %r
}

; expect: valid
define i32 @tgt_number() {
  ret i32 -12
}

define i64 @src_span() {
  %r = call i64 @strcspn(ptr @hello, ptr @number)
  ret i64 %r
}

; expect: valid
define i64 @tgt_span() {
  ret i64 5
}
