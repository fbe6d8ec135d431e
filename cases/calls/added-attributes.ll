; An attribute that the target adds to a call is proved, never assumed.

declare void @any(ptr)
declare void @tame(ptr captures(none) readonly nonnull noundef) nounwind willreturn nofree nosync memory(argmem: read)

define void @src_nounwind_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_nounwind_declared(ptr %p) {
  call void @tame(ptr %p) nounwind
  ret void
}

define void @src_nounwind_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_nounwind_unfounded(ptr %p) {
  call void @any(ptr %p) nounwind
  ret void
}

define void @src_willreturn_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_willreturn_declared(ptr %p) {
  call void @tame(ptr %p) willreturn
  ret void
}

define void @src_willreturn_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_willreturn_unfounded(ptr %p) {
  call void @any(ptr %p) willreturn
  ret void
}

define void @src_nofree_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_nofree_declared(ptr %p) {
  call void @tame(ptr %p) nofree
  ret void
}

define void @src_nofree_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_nofree_unfounded(ptr %p) {
  call void @any(ptr %p) nofree
  ret void
}

define void @src_nosync_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_nosync_declared(ptr %p) {
  call void @tame(ptr %p) nosync
  ret void
}

define void @src_nosync_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_nosync_unfounded(ptr %p) {
  call void @any(ptr %p) nosync
  ret void
}

define void @src_memory_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_memory_declared(ptr %p) {
  call void @tame(ptr %p) memory(read)
  ret void
}

define void @src_memory_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_memory_unfounded(ptr %p) {
  call void @any(ptr %p) memory(read)
  ret void
}

define void @src_captures_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_captures_declared(ptr %p) {
  call void @tame(ptr captures(none) %p)
  ret void
}

define void @src_captures_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_captures_unfounded(ptr %p) {
  call void @any(ptr captures(none) %p)
  ret void
}

define void @src_readonly_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_readonly_declared(ptr %p) {
  call void @tame(ptr readonly %p)
  ret void
}

define void @src_readonly_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_readonly_unfounded(ptr %p) {
  call void @any(ptr readonly %p)
  ret void
}

define void @src_nonnull_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_nonnull_declared(ptr %p) {
  call void @tame(ptr nonnull %p)
  ret void
}

define void @src_nonnull_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_nonnull_unfounded(ptr %p) {
  call void @any(ptr nonnull %p)
  ret void
}

define void @src_noundef_declared(ptr %p) {
  call void @tame(ptr %p)
  ret void
}

; expect: valid
define void @tgt_noundef_declared(ptr %p) {
  call void @tame(ptr noundef %p)
  ret void
}

define void @src_noundef_unfounded(ptr %p) {
  call void @any(ptr %p)
  ret void
}

; expect: invalid
define void @tgt_noundef_unfounded(ptr %p) {
  call void @any(ptr noundef %p)
  ret void
}
