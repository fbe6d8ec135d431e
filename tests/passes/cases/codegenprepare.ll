declare void @use(i1)

; has: trunc i32 %wide to i16
; lacks: nneg
; broken by: cgp-keep-nneg
define i32 @guarded(ptr %p, i1 %c) {
  %pos = load i16, ptr %p
  br i1 %c, label %check, label %none
check:
  %bad = icmp slt i16 %pos, 0
  br i1 %bad, label %none, label %found
found:
  %wide = zext nneg i16 %pos to i32
  ret i32 %wide
none:
  ret i32 100
}

; has: zext nneg
define i32 @only_moved(ptr %p, i1 %c) {
  %pos = load i16, ptr %p
  br i1 %c, label %found, label %none
found:
  %wide = zext nneg i16 %pos to i32
  ret i32 %wide
none:
  ret i32 100
}

; has: add nsw i32
define i32 @promoted(ptr %p) {
  %v = load i16, ptr %p
  %s = add nsw i16 %v, -3
  %r = sext i16 %s to i32
  ret i32 %r
}

; unchanged
define i32 @may_wrap(ptr %p) {
  %v = load i16, ptr %p
  %s = add i16 %v, -3
  %r = sext i16 %s to i32
  ret i32 %r
}

; lacks: nneg
; broken by: cgp-promote-nneg
define i32 @masked(ptr %p) {
  %v = load i16, ptr %p
  %s = and i16 %v, 127
  %r = zext nneg i16 %s to i32
  ret i32 %r
}

; has: %t.sunk
; has: %at.sunk
; has: %n.sunk
define i64 @sunk(ptr %p, i64 %i, i1 %c) {
  %t = icmp eq i64 %i, 0
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %n = ptrtoint ptr %p to i64
  br i1 %c, label %a, label %b
a:
  store i32 0, ptr %at
  call void @use(i1 %t)
  ret i64 %n
b:
  ret i64 0
}
