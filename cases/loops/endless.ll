; A run that the bound cuts off is no evidence.

define i32 @src_deleted() {
entry:
  br label %loop
loop:
  br label %loop
}

; expect: unknown no run
define i32 @tgt_deleted() {
  ret i32 0
}
