; The caller does not look at what is written through a `dead_on_return` or `byval` argument.

define void @src_dead_on_return(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

; expect: valid
define void @tgt_dead_on_return(ptr dead_on_return %p) {
  ret void
}

define void @src_dead_on_unwind(ptr dead_on_unwind %p) {
  store i8 1, ptr %p
  ret void
}

; expect: invalid memory
define void @tgt_dead_on_unwind(ptr dead_on_unwind %p) {
  ret void
}

define void @src_byval(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}

; expect: valid
define void @tgt_byval(ptr byval(i8) %p) {
  ret void
}

define void @src_sret(ptr sret(i8) %p) {
  store i8 1, ptr %p
  ret void
}

; expect: invalid memory
define void @tgt_sret(ptr sret(i8) %p) {
  ret void
}

define void @src_within_sret(ptr sret(i16) align 1 %p) {
  ret void
}

; expect: valid
define void @tgt_within_sret(ptr sret(i16) align 1 %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

define void @src_past_sret(ptr sret(i16) align 1 %p) {
  ret void
}

; expect: invalid ub
define void @tgt_past_sret(ptr sret(i16) align 1 %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

define void @src_within_byref(ptr byref(i16) align 1 %p) {
  ret void
}

; expect: valid
define void @tgt_within_byref(ptr byref(i16) align 1 %p) {
  %v = load i16, ptr %p, align 1
  ret void
}

define void @src_past_byval(ptr byval(i16) align 1 %p) {
  ret void
}

; expect: invalid ub
define void @tgt_past_byval(ptr byval(i16) align 1 %p) {
  %v = load i32, ptr %p, align 1
  ret void
}
