; Null may be accessed in spaces other than 0, and under `null_pointer_is_valid`.

define i1 @src_space_0(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; expect: valid
define i1 @tgt_space_0(ptr noundef %p) {
  ret i1 false
}

define i1 @src_valid_null(ptr noundef %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}

; expect: invalid value
define i1 @tgt_valid_null(ptr noundef %p) null_pointer_is_valid {
  ret i1 false
}

define void @src_store() {
  store i8 1, ptr null
  ret void
}

; expect: valid
define void @tgt_store() {
  unreachable
}

define void @src_valid_store() null_pointer_is_valid {
  store i8 1, ptr null
  ret void
}

; expect: invalid ub
define void @tgt_valid_store() null_pointer_is_valid {
  unreachable
}
