; A pointer's address survives a trip through an integer that is wide enough.

target datalayout = "p1:32:32"

define i64 @src_wide(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

; expect: valid
define i64 @tgt_wide(i64 %x) {
  ret i64 %x
}

define i64 @src_narrow(i64 %x) {
  %p = inttoptr i64 %x to ptr addrspace(1)
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}

; expect: invalid value
define i64 @tgt_narrow(i64 %x) {
  ret i64 %x
}

define i8 @src_same_byte(ptr noundef %p) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 0
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_same_byte(ptr noundef %p) {
  store i8 1, ptr %p
  ret i8 1
}

define i8 @src_next_byte(ptr noundef %p) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %p to i64
  %j = add i64 %i, 1
  %q = inttoptr i64 %j to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: invalid
define i8 @tgt_next_byte(ptr noundef %p) {
  store i8 1, ptr %p
  ret i8 1
}
