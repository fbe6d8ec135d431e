; The first call goes. The one that stays is not that one, though its alloca could lie where the first did.

declare i8 @hash(ptr) memory(none) nounwind willreturn

define i8 @src() {
  %a = alloca i8
  %unused = call i8 @hash(ptr %a)
  %b = alloca i8
  %r = call i8 @hash(ptr %b)
  ret i8 %r
}

; expect: unknown on another private object
define i8 @tgt() {
  %a = alloca i8
  %b = alloca i8
  %r = call i8 @hash(ptr %b)
  ret i8 %r
}
