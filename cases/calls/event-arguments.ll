; An event's arguments refine the source's.

declare void @take(i8)

define void @src_equal(i8 %x) {
  %y = mul i8 %x, 2
  call void @take(i8 %y)
  ret void
}

; expect: valid
define void @tgt_equal(i8 %x) {
  %y = shl i8 %x, 1
  call void @take(i8 %y)
  ret void
}

define void @src_other(i8 %x) {
  %y = mul i8 %x, 2
  call void @take(i8 %y)
  ret void
}

; expect: invalid call
define void @tgt_other(i8 %x) {
  %y = shl i8 %x, 2
  call void @take(i8 %y)
  ret void
}

define void @src_less_poison(i8 %x) {
  %y = mul nsw i8 %x, 2
  call void @take(i8 %y)
  ret void
}

; expect: valid
define void @tgt_less_poison(i8 %x) {
  %y = shl i8 %x, 1
  call void @take(i8 %y)
  ret void
}

define void @src_more_poison(i8 %x) {
  %y = mul i8 %x, 2
  call void @take(i8 %y)
  ret void
}

; expect: invalid
define void @tgt_more_poison(i8 %x) {
  %y = shl nsw i8 %x, 1
  call void @take(i8 %y)
  ret void
}

define void @src_undef_settled() {
  call void @take(i8 undef)
  ret void
}

; expect: valid
define void @tgt_undef_settled() {
  %y = freeze i8 undef
  call void @take(i8 %y)
  ret void
}

define void @src_undef_released() {
  %y = freeze i8 undef
  call void @take(i8 %y)
  ret void
}

; expect: invalid
define void @tgt_undef_released() {
  call void @take(i8 undef)
  ret void
}
