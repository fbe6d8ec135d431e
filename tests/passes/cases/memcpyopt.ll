declare void @produce(ptr captures(none))
declare void @consume(ptr byval(i64) align 4)
declare void @initialize(ptr captures(none) initializes((0, 8))) nounwind willreturn memory(argmem: write)

; has: @produce(ptr %slot)
define void @call_slot(ptr noalias writable dead_on_unwind dereferenceable(8) align 8 %slot) {
  %scratch = alloca i64, align 8
  call void @produce(ptr %scratch)
  %v = load i64, ptr %scratch, align 8
  store i64 %v, ptr %slot, align 8
  ret void
}

; lacks: load
; has: ptrmask
define void @perhaps_misaligned(ptr noalias writable dead_on_unwind dereferenceable(8) %slot) {
  %scratch = alloca i64, align 8
  call void @produce(ptr %scratch)
  %v = load i64, ptr %scratch, align 8
  store i64 %v, ptr %slot, align 8
  ret void
}

; unchanged
; broken by: callslot-ignore-writable
define void @perhaps_read_only(ptr noalias dead_on_unwind dereferenceable(8) align 8 %slot) {
  %scratch = alloca i64, align 8
  call void @produce(ptr %scratch)
  %v = load i64, ptr %scratch, align 8
  store i64 %v, ptr %slot, align 8
  ret void
}

; unchanged
; broken by: callslot-ignore-unwind
define void @seen_on_unwind(ptr noalias writable dereferenceable(8) align 8 %slot) {
  %scratch = alloca i64, align 8
  call void @produce(ptr %scratch)
  %v = load i64, ptr %scratch, align 8
  store i64 %v, ptr %slot, align 8
  ret void
}

; has: @initialize(ptr %slot)
; lacks: undef
define void @initialized(ptr noalias writable dereferenceable(8) %slot) {
  %scratch = alloca i64, align 8
  call void @initialize(ptr %scratch)
  %v = load i64, ptr %scratch, align 8
  store i64 %v, ptr %slot, align 8
  ret void
}

; has: %r, ptr align 4 %p
define void @forwarded(ptr noalias %p, ptr noalias %q, ptr %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %q, ptr align 4 %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %r, ptr align 4 %q, i64 8, i1 false)
  ret void
}

; has: memmove
define void @forwarded_onto_itself(ptr %p, ptr noalias %q, ptr %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %q, ptr align 4 %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %r, ptr align 4 %q, i64 8, i1 false)
  ret void
}

; unchanged
define void @changed_between(ptr noalias %p, ptr noalias %q, ptr %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %q, ptr align 4 %p, i64 8, i1 false)
  store i8 0, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %r, ptr align 4 %q, i64 8, i1 false)
  ret void
}

; lacks: memcpy
define void @filled(ptr %q, ptr %r) {
  call void @llvm.memset.p0.i64(ptr %q, i8 3, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %r, ptr align 4 %q, i64 8, i1 false)
  ret void
}

; lacks: memmove
define void @apart(ptr noalias %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %q, ptr align 4 %p, i64 8, i1 false)
  ret void
}

; has: byval(i64) %p)
define void @by_value(ptr %p) {
  %t = alloca i64, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %t, ptr align 4 %p, i64 8, i1 false)
  call void @consume(ptr byval(i64) align 4 %t)
  ret void
}
