; Only undefined behaviour that is reached excuses the target.

declare void @f()

define i8 @src_returns(i8 %x, i8 %y) {
  call void @f() nounwind willreturn
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: valid
define i8 @tgt_returns(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  call void @f() nounwind willreturn
  ret i8 %r
}

define i8 @src_may_spin(i8 %x, i8 %y) {
  call void @f() nounwind
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_may_spin(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  call void @f() nounwind
  ret i8 %r
}

define i8 @src_may_unwind(i8 %x, i8 %y) {
  call void @f() willreturn
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_may_unwind(i8 %x, i8 %y) {
  %r = udiv i8 %x, %y
  call void @f() willreturn
  ret i8 %r
}

define i8 @src_plain_store(i8 %x, i8 %y, ptr %p) {
  store i8 0, ptr %p
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: valid
define i8 @tgt_plain_store(i8 %x, i8 %y, ptr %p) {
  %r = udiv i8 %x, %y
  store i8 0, ptr %p
  ret i8 %r
}

define i8 @src_volatile_store(i8 %x, i8 %y, ptr %p) {
  store volatile i8 0, ptr %p
  %r = udiv i8 %x, %y
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_volatile_store(i8 %x, i8 %y, ptr %p) {
  %r = udiv i8 %x, %y
  store volatile i8 0, ptr %p
  ret i8 %r
}
