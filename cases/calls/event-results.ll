; Each event has an answer of its own. A closed call is a function of its arguments.

declare i8 @next(i8)
declare i8 @pure(i8) memory(none)

define i8 @src_closed(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

; expect: valid
define i8 @tgt_closed(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  ret i8 0
}

define i8 @src_event(i8 noundef %x) {
  %a = call i8 @next(i8 %x)
  %b = call i8 @next(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

; expect: invalid value
define i8 @tgt_event(i8 noundef %x) {
  %a = call i8 @next(i8 %x)
  %b = call i8 @next(i8 %x)
  ret i8 0
}
