; An argument cannot point into the stack of the function, but two arguments may alias.

define i32 @src_alloca(ptr %p, ptr %q) {
  %slot = alloca i32
  store i32 1, ptr %slot
  store i32 2, ptr %p
  %r = load i32, ptr %slot
  ret i32 %r
}

; expect: valid
define i32 @tgt_alloca(ptr %p, ptr %q) {
  store i32 2, ptr %p
  ret i32 1
}

define i32 @src_argument(ptr %p, ptr %q) {
  store i32 1, ptr %q
  store i32 2, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}

; expect: invalid value
define i32 @tgt_argument(ptr %p, ptr %q) {
  store i32 1, ptr %q
  store i32 2, ptr %p
  ret i32 1
}
