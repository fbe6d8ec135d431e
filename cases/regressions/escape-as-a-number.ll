; A pointer that is loaded as a number escapes.

@g = global i64 0
declare void @f()

define i32 @src_pointer() {
  %a = alloca i32
  %b = alloca [2 x ptr]
  store i32 1, ptr %a
  store ptr %a, ptr %b
  %second = getelementptr i8, ptr %b, i64 8
  store i64 0, ptr %second
  %i = load i64, ptr %b
  store i64 %i, ptr @g
  call void @f()
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: unknown
define i32 @tgt_pointer() {
  %a = alloca i32
  %b = alloca [2 x ptr]
  store i32 1, ptr %a
  store ptr %a, ptr %b
  %second = getelementptr i8, ptr %b, i64 8
  store i64 0, ptr %second
  %i = load i64, ptr %b
  store i64 %i, ptr @g
  call void @f()
  ret i32 1
}

define i32 @src_neighbour() {
  %a = alloca i32
  %b = alloca [2 x ptr]
  store i32 1, ptr %a
  store ptr %a, ptr %b
  %second = getelementptr i8, ptr %b, i64 8
  store i64 0, ptr %second
  %i = load i64, ptr %second
  store i64 %i, ptr @g
  call void @f()
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: valid
define i32 @tgt_neighbour() {
  %a = alloca i32
  %b = alloca [2 x ptr]
  store i32 1, ptr %a
  store ptr %a, ptr %b
  %second = getelementptr i8, ptr %b, i64 8
  store i64 0, ptr %second
  %i = load i64, ptr %second
  store i64 %i, ptr @g
  call void @f()
  ret i32 1
}
