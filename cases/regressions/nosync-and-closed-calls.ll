; Only an access of memory that another thread can reach may synchronize.

declare i8 @pure() memory(none)
declare i8 @reader() memory(read)
declare void @fill(ptr) memory(argmem: readwrite)

define i8 @src_pure() {
  %v = call i8 @pure()
  ret i8 %v
}

; expect: valid
define i8 @tgt_pure() nosync {
  %v = call i8 @pure()
  ret i8 %v
}

define i8 @src_reader() {
  %v = call i8 @reader()
  ret i8 %v
}

; expect: invalid
define i8 @tgt_reader() nosync {
  %v = call i8 @reader()
  ret i8 %v
}

define i32 @src_private_atomic() {
  %a = alloca i32
  store i32 1, ptr %a
  %v = load atomic i32, ptr %a acquire, align 4
  ret i32 %v
}

; expect: unknown
define i32 @tgt_private_atomic() nosync {
  %a = alloca i32
  store i32 1, ptr %a
  %v = load atomic i32, ptr %a acquire, align 4
  ret i32 %v
}

define void @src_private_argument() {
  %a = alloca i32
  call void @fill(ptr %a)
  ret void
}

; expect: unknown
define void @tgt_private_argument() nosync {
  %a = alloca i32
  call void @fill(ptr %a)
  ret void
}

define i8 @src_private_acquire() {
  %a = alloca i8
  %v = load atomic i8, ptr %a acquire, align 1
  %r = call i8 @reader()
  ret i8 %r
}

; expect: unknown atomic events that may be merged or weakened
define i8 @tgt_private_acquire() {
  %r = call i8 @reader()
  ret i8 %r
}
