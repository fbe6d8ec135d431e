; Two calls that only read are one, unless what they may read changes between them.

@g = global i8 0

declare i8 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i8 @scan(ptr) nounwind willreturn memory(read)

define i8 @src_store_elsewhere(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @peek(ptr %s)
  store i8 1, ptr @g
  %b = call i8 @peek(ptr %s)
  %r = xor i8 %a, %b
  ret i8 %r
}

; expect: valid
define i8 @tgt_store_elsewhere(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @peek(ptr %s)
  store i8 1, ptr @g
  ret i8 0
}

define i8 @src_store_to_argument(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @peek(ptr %s)
  store i8 1, ptr %s
  %b = call i8 @peek(ptr %s)
  %r = xor i8 %a, %b
  ret i8 %r
}

; expect: invalid
define i8 @tgt_store_to_argument(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @peek(ptr %s)
  store i8 1, ptr %s
  ret i8 0
}

define i8 @src_store_to_global(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @scan(ptr %s)
  store i8 1, ptr @g
  %b = call i8 @scan(ptr %s)
  %r = xor i8 %a, %b
  ret i8 %r
}

; expect: invalid
define i8 @tgt_store_to_global(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @scan(ptr %s)
  store i8 1, ptr @g
  ret i8 0
}

define i8 @src_store_to_private(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @scan(ptr %p)
  store i8 1, ptr %s
  %b = call i8 @scan(ptr %p)
  %r = xor i8 %a, %b
  ret i8 %r
}

; expect: valid
define i8 @tgt_store_to_private(ptr noundef %p) {
  %s = alloca i8
  store i8 0, ptr %s
  %a = call i8 @scan(ptr %p)
  store i8 1, ptr %s
  ret i8 0
}
