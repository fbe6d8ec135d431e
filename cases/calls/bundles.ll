; A bundle's operands are arguments, and `deopt` lets the callee read memory.

@g = global i8 0

declare void @f() nounwind memory(inaccessiblemem: readwrite)

define void @src_equal_state(i8 %x) {
  %y = mul i8 %x, 2
  call void @f() [ "deopt"(i8 %y) ]
  ret void
}

; expect: valid
define void @tgt_equal_state(i8 %x) {
  %y = shl i8 %x, 1
  call void @f() [ "deopt"(i8 %y) ]
  ret void
}

define void @src_other_state(i8 %x) {
  %y = mul i8 %x, 2
  call void @f() [ "deopt"(i8 %y) ]
  ret void
}

; expect: invalid call
define void @tgt_other_state(i8 %x) {
  %y = shl i8 %x, 2
  call void @f() [ "deopt"(i8 %y) ]
  ret void
}

define void @src_no_bundle() {
  store i8 1, ptr @g
  call void @f()
  store i8 2, ptr @g
  ret void
}

; expect: valid
define void @tgt_no_bundle() {
  call void @f()
  store i8 2, ptr @g
  ret void
}

define void @src_deopt_reads() {
  store i8 1, ptr @g
  call void @f() [ "deopt"() ]
  store i8 2, ptr @g
  ret void
}

; expect: invalid call
define void @tgt_deopt_reads() {
  call void @f() [ "deopt"() ]
  store i8 2, ptr @g
  ret void
}

define i8 @src_deopt_does_not_write() {
  store i8 1, ptr @g
  call void @f() [ "deopt"() ]
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: valid
define i8 @tgt_deopt_does_not_write() {
  store i8 1, ptr @g
  call void @f() [ "deopt"() ]
  ret i8 1
}

define i8 @src_other_tag_writes() {
  store i8 1, ptr @g
  call void @f() [ "custom"() ]
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: invalid
define i8 @tgt_other_tag_writes() {
  store i8 1, ptr @g
  call void @f() [ "custom"() ]
  ret i8 1
}
