; !invariant.load says that its place holds one value throughout.

declare void @work()

define i32 @src_later(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !{}
  call void @work()
  %b = load i32, ptr %p
  %r = sub i32 %a, %b
  ret i32 %r
}

; expect: valid
define i32 @tgt_later(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !{}
  call void @work()
  %r = sub i32 %a, %a
  ret i32 %r
}

define i32 @src_earlier(ptr %p) {
  %a = load i32, ptr %p
  call void @work()
  %b = load i32, ptr %p, !invariant.load !{}
  %r = sub i32 %a, %b
  ret i32 %r
}

; expect: valid
define i32 @tgt_earlier(ptr %p) {
  %a = load i32, ptr %p
  call void @work()
  %r = sub i32 %a, %a
  ret i32 %r
}

define i32 @src_neither(ptr %p) {
  %a = load i32, ptr %p
  call void @work()
  %b = load i32, ptr %p
  %r = sub i32 %a, %b
  ret i32 %r
}

; expect: invalid
define i32 @tgt_neither(ptr %p) {
  %a = load i32, ptr %p
  call void @work()
  %r = sub i32 %a, %a
  ret i32 %r
}
