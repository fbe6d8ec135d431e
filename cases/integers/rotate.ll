; A rotation by zero must not shift by the whole width.

declare i32 @llvm.fshl.i32(i32, i32, i32)

define i32 @src_masked(i32 noundef %x, i32 noundef %n) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; expect: valid
define i32 @tgt_masked(i32 noundef %x, i32 noundef %n) {
  %a = and i32 %n, 31
  %m = sub i32 0, %n
  %b = and i32 %m, 31
  %h = shl i32 %x, %a
  %l = lshr i32 %x, %b
  %r = or i32 %h, %l
  ret i32 %r
}

define i32 @src_unmasked(i32 noundef %x, i32 noundef %n) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

; expect: invalid poison
define i32 @tgt_unmasked(i32 noundef %x, i32 noundef %n) {
  %a = and i32 %n, 31
  %b = sub i32 32, %a
  %h = shl i32 %x, %a
  %l = lshr i32 %x, %b
  %r = or i32 %h, %l
  ret i32 %r
}
