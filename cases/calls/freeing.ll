; A load may sink below a call only if the callee cannot free its object.

declare void @f()

define void @src_nofree(ptr %p) {
  %v = load i8, ptr %p
  call void @f() nofree nosync
  ret void
}

; expect: valid
define void @tgt_nofree(ptr %p) {
  call void @f() nofree nosync
  %v = load i8, ptr %p
  ret void
}

define void @src_may_free(ptr %p) {
  %v = load i8, ptr %p
  call void @f()
  ret void
}

; expect: invalid ub
define void @tgt_may_free(ptr %p) {
  call void @f()
  %v = load i8, ptr %p
  ret void
}

define void @src_dereferenceable(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  call void @f()
  ret void
}

; expect: valid
define void @tgt_dereferenceable(ptr dereferenceable(1) %p) {
  call void @f()
  %v = load i8, ptr %p
  ret void
}
