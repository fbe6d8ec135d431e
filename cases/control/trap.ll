; A trap is behaviour, and unreachable is not.

declare void @llvm.trap()

define void @src_removed(i1 noundef %c) {
entry:
  br i1 %c, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  ret void
}

; expect: invalid
define void @tgt_removed(i1 noundef %c) {
  ret void
}

define void @src_introduced(i1 noundef %c) {
entry:
  br i1 %c, label %stop, label %go
stop:
  unreachable
go:
  ret void
}

; expect: valid
define void @tgt_introduced(i1 noundef %c) {
entry:
  br i1 %c, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  ret void
}
