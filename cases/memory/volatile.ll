; Volatile accesses are events.

define i8 @src_plain_loads_merged(ptr %p) {
  %a = load i8, ptr %p
  %b = load i8, ptr %p
  ret i8 %b
}

; expect: valid
define i8 @tgt_plain_loads_merged(ptr %p) {
  %a = load i8, ptr %p
  ret i8 %a
}

define i8 @src_loads_merged(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}

; expect: invalid
define i8 @tgt_loads_merged(ptr %p) {
  %a = load volatile i8, ptr %p
  ret i8 %a
}

define void @src_store_dropped(ptr %p) {
  store volatile i8 1, ptr %p
  store volatile i8 2, ptr %p
  ret void
}

; expect: invalid call
define void @tgt_store_dropped(ptr %p) {
  store volatile i8 2, ptr %p
  ret void
}

define void @src_equal_value(ptr %p, i8 %x) {
  %y = mul i8 %x, 2
  store volatile i8 %y, ptr %p
  ret void
}

; expect: valid
define void @tgt_equal_value(ptr %p, i8 %x) {
  %y = shl i8 %x, 1
  store volatile i8 %y, ptr %p
  ret void
}

define void @src_other_value(ptr %p, i8 %x) {
  %y = mul i8 %x, 2
  store volatile i8 %y, ptr %p
  ret void
}

; expect: invalid
define void @tgt_other_value(ptr %p, i8 %x) {
  %y = shl i8 %x, 2
  store volatile i8 %y, ptr %p
  ret void
}
