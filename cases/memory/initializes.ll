; `initializes` promises a write before any read.

define i8 @src_written_first(ptr %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_written_first(ptr initializes((0, 1)) %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_read_first(ptr %p) {
  %r = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %r
}

; expect: invalid
define i8 @tgt_read_first(ptr initializes((0, 1)) %p) {
  %r = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %r
}

define i8 @src_written_in_part(ptr %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid
define i8 @tgt_written_in_part(ptr initializes((0, 2)) %p) {
  store i8 1, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
