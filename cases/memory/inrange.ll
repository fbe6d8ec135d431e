; A vtable pointer is a constant with inrange, which only adds undefined behaviour.

@table = constant [4 x ptr] zeroinitializer

define void @src(ptr %object) {
  store ptr null, ptr %object
  store ptr getelementptr inbounds inrange(-16, 16) (i8, ptr @table, i64 16), ptr %object
  ret void
}

; expect: valid
define void @tgt(ptr %object) {
  store ptr getelementptr inbounds inrange(-16, 16) (i8, ptr @table, i64 16), ptr %object
  ret void
}
