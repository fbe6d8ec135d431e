; A function may gain only the attributes that its body earns.

declare void @any()
declare void @tame() nounwind willreturn nofree nosync nocallback norecurse
declare void @stop() noreturn

define void @src_nounwind_earned() {
  call void @tame()
  ret void
}

; expect: valid
define void @tgt_nounwind_earned() nounwind {
  call void @tame()
  ret void
}

define void @src_nounwind_unearned() {
  call void @any()
  ret void
}

; expect: invalid ub
define void @tgt_nounwind_unearned() nounwind {
  call void @any()
  ret void
}

define void @src_willreturn_earned() {
  call void @tame()
  ret void
}

; expect: valid
define void @tgt_willreturn_earned() willreturn {
  call void @tame()
  ret void
}

define void @src_willreturn_unearned() {
  call void @any()
  ret void
}

; expect: invalid ub
define void @tgt_willreturn_unearned() willreturn {
  call void @any()
  ret void
}

define void @src_nofree_earned() {
  call void @tame()
  ret void
}

; expect: valid
define void @tgt_nofree_earned() nofree {
  call void @tame()
  ret void
}

define void @src_nofree_unearned() {
  call void @any()
  ret void
}

; expect: invalid ub
define void @tgt_nofree_unearned() nofree {
  call void @any()
  ret void
}

define void @src_nosync_earned() {
  call void @tame()
  ret void
}

; expect: valid
define void @tgt_nosync_earned() nosync {
  call void @tame()
  ret void
}

define void @src_nosync_unearned() {
  call void @any()
  ret void
}

; expect: invalid ub
define void @tgt_nosync_unearned() nosync {
  call void @any()
  ret void
}

define void @src_norecurse_earned() {
  call void @tame()
  ret void
}

; expect: valid
define void @tgt_norecurse_earned() norecurse {
  call void @tame()
  ret void
}

define void @src_norecurse_unearned() {
  call void @any()
  ret void
}

; expect: invalid ub
define void @tgt_norecurse_unearned() norecurse {
  call void @any()
  ret void
}

define void @src_noreturn_earned() {
  call void @stop()
  ret void
}

; expect: valid
define void @tgt_noreturn_earned() noreturn {
  call void @stop()
  ret void
}

define void @src_noreturn_unearned() {
  call void @any()
  ret void
}

; expect: invalid ub
define void @tgt_noreturn_unearned() noreturn {
  call void @any()
  ret void
}

define i8 @src_returned_earned(i8 noundef %x) {
  %r = add i8 %x, 0
  ret i8 %r
}

; expect: valid
define i8 @tgt_returned_earned(i8 noundef returned %x) {
  %r = add i8 %x, 0
  ret i8 %r
}

define i8 @src_returned_unearned(i8 noundef %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

; expect: invalid
define i8 @tgt_returned_unearned(i8 noundef returned %x) {
  %r = add i8 %x, 1
  ret i8 %r
}
