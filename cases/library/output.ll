; Output is the bytes that go to a stream. What a function returns is its own.

@hello = constant [6 x i8] c"hello\00"
@line = constant [7 x i8] c"hello\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @fputs(ptr, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)

define i32 @src_puts() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 0
}

; expect: valid
define i32 @tgt_puts() {
  %r = call i32 @puts(ptr @hello)
  ret i32 0
}

define i32 @src_two_newlines() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 0
}

; expect: unknown
define i32 @tgt_two_newlines() {
  %r = call i32 @puts(ptr @line)
  ret i32 0
}

define i32 @src_result() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 %r
}

; expect: unknown
define i32 @tgt_result() {
  %r = call i32 @puts(ptr @hello)
  ret i32 %r
}

define void @src_stream(ptr %f) {
  %r = call i32 @fputs(ptr @hello, ptr %f)
  ret void
}

; expect: valid
define void @tgt_stream(ptr %f) {
  %r = call i64 @fwrite(ptr @hello, i64 5, i64 1, ptr %f)
  ret void
}
