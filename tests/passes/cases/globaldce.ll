@table = internal constant ptr @listed

; removed
define internal void @listed() {
  ret void
}

; removed
define internal void @recursive() {
  call void @recursive()
  ret void
}

; unchanged
define internal void @called() {
  ret void
}

; unchanged
define void @exported() {
  call void @called()
  ret void
}
