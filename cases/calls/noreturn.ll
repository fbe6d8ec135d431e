; What follows a `noreturn` call is dead.

declare void @stop() noreturn
declare void @go_on()

define i8 @src_stops() {
  call void @stop()
  ret i8 1
}

; expect: valid
define i8 @tgt_stops() {
  call void @stop()
  unreachable
}

define i8 @src_goes_on() {
  call void @go_on()
  ret i8 1
}

; expect: invalid ub
define i8 @tgt_goes_on() {
  call void @go_on()
  unreachable
}
