; A tail call may not reach the allocas of its caller, by a model or through a body.

declare i64 @strlen(ptr)
declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn
define i8 @get(ptr %p) {
  %v = call i8 @peek(ptr %p)
  ret i8 %v
}

define i64 @src_library() {
  %a = alloca i32
  store i32 0, ptr %a
  %v = call i64 @strlen(ptr %a)
  ret i64 %v
}

; expect: invalid
define i64 @tgt_library() {
  %a = alloca i32
  store i32 0, ptr %a
  %v = tail call i64 @strlen(ptr %a)
  ret i64 %v
}

define i8 @src_body() {
  %a = alloca i8
  store i8 1, ptr %a
  %v = call i8 @get(ptr %a)
  ret i8 %v
}

; expect: invalid
define i8 @tgt_body() {
  %a = alloca i8
  store i8 1, ptr %a
  %v = tail call i8 @get(ptr %a)
  ret i8 %v
}
