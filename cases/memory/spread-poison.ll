; A wide integer load spreads the poison of one byte to the others.

define void @src_integer(ptr %to, ptr %from) {
  %v = load <2 x i8>, ptr %from, align 1
  store <2 x i8> %v, ptr %to, align 1
  ret void
}

; expect: invalid
define void @tgt_integer(ptr %to, ptr %from) {
  %v = load i16, ptr %from, align 1
  store i16 %v, ptr %to, align 1
  ret void
}

define void @src_vector(ptr %to, ptr %from) {
  %v = load i16, ptr %from, align 1
  store i16 %v, ptr %to, align 1
  ret void
}

; expect: valid
define void @tgt_vector(ptr %to, ptr %from) {
  %v = load <2 x i8>, ptr %from, align 1
  store <2 x i8> %v, ptr %to, align 1
  ret void
}
