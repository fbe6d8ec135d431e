; A call with the wrong convention is undefined, and ABI attributes are part of an event.

declare fastcc void @fast()
declare void @take(i8)

define void @src_mismatched() {
  call void @fast()
  ret void
}

; expect: valid
define void @tgt_mismatched() {
  unreachable
}

define void @src_matched() {
  call fastcc void @fast()
  ret void
}

; expect: invalid ub
define void @tgt_matched() {
  unreachable
}

define void @src_same_extension(i8 %x) {
  %y = add i8 %x, 0
  call void @take(i8 zeroext %y)
  ret void
}

; expect: valid
define void @tgt_same_extension(i8 %x) {
  call void @take(i8 zeroext %x)
  ret void
}

define void @src_other_extension(i8 %x) {
  %y = add i8 %x, 0
  call void @take(i8 zeroext %y)
  ret void
}

; expect: invalid call
define void @tgt_other_extension(i8 %x) {
  call void @take(i8 signext %x)
  ret void
}
