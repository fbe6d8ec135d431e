; With --inject=drop-extension, the carry out of the byte stays in the result.
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 noundef %a, i64 noundef %b) {
  %x = trunc i64 %a to i8
  %y = trunc i64 %b to i8
  %sum = add i8 %x, %y
  %wide = sext i8 %sum to i64
  ret i64 %wide
}
