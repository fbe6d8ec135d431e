; A frozen value is any one value. It may not become one that varies.

define i32 @src_constant() {
  %r = freeze i32 undef
  ret i32 %r
}

; expect: valid
define i32 @tgt_constant() {
  ret i32 7
}

define i32 @src_thawed() {
  %r = freeze i32 undef
  ret i32 %r
}

; expect: invalid undef
define i32 @tgt_thawed() {
  ret i32 undef
}

define i32 @src_poison() {
  %r = freeze i32 poison
  ret i32 %r
}

; expect: valid
define i32 @tgt_poison() {
  ret i32 7
}

define i32 @src_even() {
  %f = freeze i32 poison
  %r = shl i32 %f, 1
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_even() {
  ret i32 7
}
