; No callee writes invariant memory.

declare void @f() nofree

define i8 @src_load(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !0
  call void @f()
  %b = load i8, ptr %p, !invariant.load !0
  ret i8 %b
}

; expect: valid
define i8 @tgt_load(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !0
  call void @f()
  ret i8 %a
}

define i8 @src_started(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  %a = load i8, ptr %p
  call void @f()
  %b = load i8, ptr %p
  ret i8 %b
}

; expect: valid
define i8 @tgt_started(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  %a = load i8, ptr %p
  call void @f()
  ret i8 %a
}

define i8 @src_plain(ptr %p) {
  %a = load i8, ptr %p
  call void @f()
  %b = load i8, ptr %p
  ret i8 %b
}

; expect: invalid
define i8 @tgt_plain(ptr %p) {
  %a = load i8, ptr %p
  call void @f()
  ret i8 %a
}

define i8 @src_invented(ptr %p) {
  %r = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %r
}

; expect: invalid ub
define i8 @tgt_invented(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !0
  store i8 1, ptr %p
  ret i8 %r
}

define i8 @src_laundered(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: valid
define i8 @tgt_laundered(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}

define i8 @src_laundered_misread(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = load i8, ptr %q
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_laundered_misread(ptr %p) {
  store i8 1, ptr %p
  ret i8 2
}

!0 = !{}
