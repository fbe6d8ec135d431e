; llvm.objectsize gives the size of an object that is in plain sight, or says that it does not know. Of another, it gives a bound.

@outside = external global i32

define i64 @src_exact() {
  %a = alloca i32
  %r = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 false, i1 false)
  ret i64 %r
}

; expect: valid
define i64 @tgt_exact() {
  ret i64 4
}

define i64 @src_safe_but_wrong() {
  %a = alloca i32
  %r = call i64 @llvm.objectsize.i64.p0(ptr %a, i1 true, i1 false, i1 false)
  ret i64 %r
}

; expect: unknown objectsize
define i64 @tgt_safe_but_wrong() {
  ret i64 3
}

define i64 @src_at_least() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr @outside, i1 true, i1 false, i1 false)
  ret i64 %r
}

; expect: valid
define i64 @tgt_at_least() {
  ret i64 4
}
