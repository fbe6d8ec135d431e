; A flag may be added where the operands cannot break it.

define i32 @src_fits(i8 %x) {
  %w = zext i8 %x to i32
  %r = mul i32 %w, 8421504
  ret i32 %r
}

; expect: valid
define i32 @tgt_fits(i8 %x) {
  %w = zext i8 %x to i32
  %r = mul nuw nsw i32 %w, 8421504
  ret i32 %r
}

define i32 @src_one_too_large(i8 %x) {
  %w = zext i8 %x to i32
  %r = mul i32 %w, 8421505
  ret i32 %r
}

; expect: invalid poison
define i32 @tgt_one_too_large(i8 %x) {
  %w = zext i8 %x to i32
  %r = mul nsw i32 %w, 8421505
  ret i32 %r
}
