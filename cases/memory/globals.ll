; A constant holds its initializer, and a variable may hold anything.

@fixed = constant i32 42
@free = global i32 42

define i32 @src_constant() {
  %r = load i32, ptr @fixed
  ret i32 %r
}

; expect: valid
define i32 @tgt_constant() {
  ret i32 42
}

define i32 @src_variable() {
  %r = load i32, ptr @free
  ret i32 %r
}

; expect: invalid
define i32 @tgt_variable() {
  ret i32 42
}
