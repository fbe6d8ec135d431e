; The code generator aligns a variable of more than 16 bytes to 16, and LLVM's passes rely on that.

@large = global [17 x i8] zeroinitializer
@small = global [16 x i8] zeroinitializer

define void @src_large() {
  store i8 1, ptr @large, align 1
  ret void
}

; expect: valid
define void @tgt_large() {
  store i8 1, ptr @large, align 16
  ret void
}

define void @src_small() {
  store i8 1, ptr @small, align 1
  ret void
}

; expect: invalid ub
define void @tgt_small() {
  store i8 1, ptr @small, align 16
  ret void
}
