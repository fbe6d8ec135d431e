; A call that lockstep has a model of is still bound by its marker and its attributes.

; A tail call cannot reach the stack, be it volatile or not.
define void @src_volatile_fill() {
  %slot = alloca i32
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  ret void
}

; expect: invalid
define void @tgt_volatile_fill() {
  %slot = alloca i32
  tail call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  ret void
}

define void @src_volatile_fill_alone(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  ret void
}

; expect: unknown adds to a modelled call
define void @tgt_volatile_fill_alone(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true) nosync
  ret void
}

define void @src_scatter() {
  %pair = alloca [2 x i32], align 4
  %both = getelementptr i32, ptr %pair, <2 x i64> <i64 0, i64 1>
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, <2 x ptr> align 4 %both, <2 x i1> splat (i1 true))
  ret void
}

; expect: invalid ub
define void @tgt_scatter() {
  %pair = alloca [2 x i32], align 4
  %both = getelementptr i32, ptr %pair, <2 x i64> <i64 0, i64 1>
  tail call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, <2 x ptr> align 4 %both, <2 x i1> splat (i1 true))
  ret void
}

define i64 @src_list_on_the_stack(...) {
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i64
  ret i64 %first
}

; expect: invalid ub
define i64 @tgt_list_on_the_stack(...) {
  %list = alloca [3 x i64]
  tail call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i64
  ret i64 %first
}

define void @src_list_of_the_caller(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

; expect: valid
define void @tgt_list_of_the_caller(ptr %list, ...) {
  tail call void @llvm.va_start.p0(ptr writeonly %list)
  ret void
}

define void @src_started_list_is_written(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

; expect: unknown the layout of a va_list
define void @tgt_started_list_is_written(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr readonly %list)
  ret void
}

define void @src_copied_list_is_read(ptr %copy, ptr %list) {
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  ret void
}

; expect: unknown the layout of a va_list
define void @tgt_copied_list_is_read(ptr %copy, ptr %list) {
  call void @llvm.va_copy.p0(ptr %copy, ptr readnone %list)
  ret void
}
