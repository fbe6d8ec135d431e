; Another thread may write at an acquire, and read at a release.

@data = global i8 0
@flag = global i8 0

define i8 @src_across_unordered() {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag unordered, align 1
  %b = load i8, ptr @data
  ret i8 %b
}

; expect: valid
define i8 @tgt_across_unordered() {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag unordered, align 1
  ret i8 %a
}

define i8 @src_across_acquire() {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag acquire, align 1
  %b = load i8, ptr @data
  ret i8 %b
}

; expect: invalid
define i8 @tgt_across_acquire() {
  %a = load i8, ptr @data
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 %a
}

define void @src_before_unordered() {
  store i8 1, ptr @data
  store atomic i8 1, ptr @flag unordered, align 1
  store i8 2, ptr @data
  ret void
}

; expect: valid
define void @tgt_before_unordered() {
  store atomic i8 1, ptr @flag unordered, align 1
  store i8 2, ptr @data
  ret void
}

define void @src_before_release() {
  store i8 1, ptr @data
  store atomic i8 1, ptr @flag release, align 1
  store i8 2, ptr @data
  ret void
}

; expect: invalid
define void @tgt_before_release() {
  store atomic i8 1, ptr @flag release, align 1
  store i8 2, ptr @data
  ret void
}

define i8 @src_same_update(i8 %x) {
  %y = mul i8 %x, 2
  %r = atomicrmw add ptr @flag, i8 %y seq_cst
  ret i8 %r
}

; expect: valid
define i8 @tgt_same_update(i8 %x) {
  %y = shl i8 %x, 1
  %r = atomicrmw add ptr @flag, i8 %y seq_cst
  ret i8 %r
}

define i8 @src_other_operand(i8 %x) {
  %y = mul i8 %x, 2
  %r = atomicrmw add ptr @flag, i8 %y seq_cst
  ret i8 %r
}

; expect: invalid
define i8 @tgt_other_operand(i8 %x) {
  %y = shl i8 %x, 2
  %r = atomicrmw add ptr @flag, i8 %y seq_cst
  ret i8 %r
}

define i8 @src_weakened(i8 %x) {
  %y = mul i8 %x, 2
  %r = atomicrmw add ptr @flag, i8 %y seq_cst
  ret i8 %r
}

; expect: invalid
define i8 @tgt_weakened(i8 %x) {
  %y = shl i8 %x, 1
  %r = atomicrmw add ptr @flag, i8 %y monotonic
  ret i8 %r
}
