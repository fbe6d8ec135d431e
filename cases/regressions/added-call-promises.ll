; Promises that have no effect on a source that keeps them are still earned.

declare void @f()
declare void @use(ptr)
declare i32 @s(i32)

define void @src_byval_align(ptr %p, ptr %q) {
  call void @use(ptr byval(i32) align 1 %p)
  ret void
}

; expect: invalid
define void @tgt_byval_align(ptr %p, ptr %q) {
  call void @use(ptr byval(i32) align 16 %p)
  ret void
}

define void @src_mustprogress(ptr %p, ptr %q) {
  call void @f()
  ret void
}

; expect: unknown an attribute that the target adds to a call
define void @tgt_mustprogress(ptr %p, ptr %q) {
  call void @f() mustprogress
  ret void
}

define i32 @src_no_poison(i32 %x) {
  %r = call i32 @s(i32 %x)
  ret i32 %r
}

; expect: unknown an attribute that the target adds to a call
define i32 @tgt_no_poison(i32 %x) {
  %r = call i32 @s(i32 %x) nocreateundeforpoison
  ret i32 %r
}

define i8 @src_speculated_self(i8 noundef %x) speculatable memory(none) nounwind willreturn {
  ret i8 %x
}

; expect: unknown
define i8 @tgt_speculated_self(i8 noundef %x) speculatable memory(none) nounwind willreturn {
  %v = call i8 @tgt_speculated_self(i8 %x)
  ret i8 %x
}
