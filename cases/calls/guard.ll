; A guard's condition holds after it.

declare void @llvm.experimental.guard(i1, ...)

define i1 @src_holds(i1 noundef %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i1 %c
}

; expect: valid
define i1 @tgt_holds(i1 noundef %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i1 true
}

define i1 @src_condition_settled() {
  %w = call i1 @llvm.experimental.widenable.condition()
  ret i1 %w
}

; expect: valid
define i1 @tgt_condition_settled() {
  ret i1 true
}

define i1 @src_condition_invented() {
  ret i1 true
}

; expect: invalid value
define i1 @tgt_condition_invented() {
  %w = call i1 @llvm.experimental.widenable.condition()
  ret i1 %w
}
