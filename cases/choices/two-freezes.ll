; Two freezes of one value may be merged, but one may not be split.

define i16 @src_merged(i16 %x) {
  %a = freeze i16 %x
  %b = freeze i16 %x
  %r = sub i16 %a, %b
  ret i16 %r
}

; expect: valid
define i16 @tgt_merged(i16 %x) {
  %a = freeze i16 %x
  %r = sub i16 %a, %a
  ret i16 %r
}

define i16 @src_split(i16 %x) {
  %a = freeze i16 %x
  %r = sub i16 %a, %a
  ret i16 %r
}

; expect: invalid value
define i16 @tgt_split(i16 %x) {
  %a = freeze i16 %x
  %b = freeze i16 %x
  %r = sub i16 %a, %b
  ret i16 %r
}
