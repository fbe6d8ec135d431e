; A callee can synchronize only if it accesses memory.

declare i8 @pure() memory(none)
declare i8 @reader() memory(read)

define i8 @src_pure() {
  %v = call i8 @pure()
  ret i8 %v
}

; expect: valid
define i8 @tgt_pure() nosync {
  %v = call i8 @pure()
  ret i8 %v
}

define i8 @src_reader() {
  %v = call i8 @reader()
  ret i8 %v
}

; expect: invalid
define i8 @tgt_reader() nosync {
  %v = call i8 @reader()
  ret i8 %v
}
