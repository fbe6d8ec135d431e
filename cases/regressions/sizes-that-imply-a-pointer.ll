; snprintf writes at least the final NUL, unless its size is 0.

@format = private constant [3 x i8] c"%d\00"

declare i32 @snprintf(ptr, i64, ptr, ...)

define void @src_room(ptr %p, i32 %x) {
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 12, ptr @format, i32 %x)
  ret void
}

; expect: valid
define void @tgt_room(ptr %p, i32 %x) {
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef nonnull dereferenceable(1) %p, i64 12, ptr @format, i32 %x)
  ret void
}

define void @src_no_room(ptr %p, i32 %x) {
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 0, ptr @format, i32 %x)
  ret void
}

; expect: invalid ub
define void @tgt_no_room(ptr %p, i32 %x) {
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef nonnull %p, i64 0, ptr @format, i32 %x)
  ret void
}

define void @src_some_room(ptr %p, i32 %x, i64 noundef %size) {
  %odd = or i64 %size, 1
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 %odd, ptr @format, i32 %x)
  ret void
}

; expect: unknown the size that a library function is given
define void @tgt_some_room(ptr %p, i32 %x, i64 noundef %size) {
  %odd = or i64 %size, 1
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef nonnull %p, i64 %odd, ptr @format, i32 %x)
  ret void
}
