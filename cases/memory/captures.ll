; An argument is `captures(none)` only if no copy of it outlives the call.

@slot = global ptr null

declare void @keep(ptr)
declare void @look(ptr captures(none))

define ptr @src_only_loaded(ptr %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; expect: valid
define ptr @tgt_only_loaded(ptr captures(none) %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

define ptr @src_returned(ptr %p) {
  ret ptr %p
}

; expect: invalid
define ptr @tgt_returned(ptr captures(none) %p) {
  ret ptr %p
}

define ptr @src_returned_as_allowed(ptr %p) {
  ret ptr %p
}

; expect: valid
define ptr @tgt_returned_as_allowed(ptr captures(ret: address, provenance) %p) {
  ret ptr %p
}

define ptr @src_stored(ptr %p) {
  store ptr %p, ptr @slot
  ret ptr null
}

; expect: invalid
define ptr @tgt_stored(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  ret ptr null
}

define ptr @src_lent(ptr %p) {
  call void @look(ptr %p)
  ret ptr null
}

; expect: valid
define ptr @tgt_lent(ptr captures(none) %p) {
  call void @look(ptr %p)
  ret ptr null
}

define ptr @src_given_away(ptr %p) {
  call void @keep(ptr %p)
  ret ptr null
}

; expect: invalid
define ptr @tgt_given_away(ptr captures(none) %p) {
  call void @keep(ptr %p)
  ret ptr null
}
