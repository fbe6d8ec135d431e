; A function may gain only the `memory` and the argument attributes that its accesses allow.

@g = global i8 0
@k = constant i8 3

define i8 @src_own_stack(ptr %p) {
  %a = alloca i8
  store i8 1, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; expect: valid
define i8 @tgt_own_stack(ptr %p) memory(none) {
  %a = alloca i8
  store i8 1, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

define i8 @src_constant(ptr %p) {
  %a = alloca i8
  %r = load i8, ptr @k
  ret i8 %r
}

; expect: valid
define i8 @tgt_constant(ptr %p) memory(none) {
  %a = alloca i8
  %r = load i8, ptr @k
  ret i8 %r
}

define i8 @src_reads_global(ptr %p) {
  %a = alloca i8
  %r = load i8, ptr @g
  ret i8 %r
}

; expect: invalid
define i8 @tgt_reads_global(ptr %p) memory(argmem: read) {
  %a = alloca i8
  %r = load i8, ptr @g
  ret i8 %r
}

define i8 @src_reads_argument(ptr %p) {
  %a = alloca i8
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_reads_argument(ptr %p) memory(argmem: read) {
  %a = alloca i8
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_writes_argument(ptr %p) {
  %a = alloca i8
  %r = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_writes_argument(ptr %p) memory(argmem: read) {
  %a = alloca i8
  %r = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %r
}

define i8 @src_readonly(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_readonly(ptr readonly %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_readonly_written(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_readonly_written(ptr readonly %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src_writeonly(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_writeonly(ptr writeonly %p, ptr %q) {
  store i8 1, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src_writeonly_read(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid
define i8 @tgt_writeonly_read(ptr writeonly %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @src_readnone(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_readnone(ptr readnone %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @src_readnone_read(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: invalid
define i8 @tgt_readnone_read(ptr readnone %p, ptr %q) {
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
