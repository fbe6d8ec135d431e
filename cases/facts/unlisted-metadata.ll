; Metadata of an unknown kind may mean anything.

define i8 @src_hint(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: valid
define i8 @tgt_hint(ptr %p) {
  %r = load i8, ptr %p, !annotation !0
  ret i8 %r
}

define i8 @src_unlisted(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; expect: unknown vendor.promise
define i8 @tgt_unlisted(ptr %p) {
  %r = load i8, ptr %p, !vendor.promise !0
  ret i8 %r
}

!0 = !{!"note"}
