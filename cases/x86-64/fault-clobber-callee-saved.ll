; With --inject=clobber-callee-saved, a result waits for the other calls in rbx, which the caller expects back.
target triple = "x86_64-unknown-linux-gnu"

declare i64 @observe(i64)

define i64 @f(i64 noundef %a, i64 noundef %b) {
  %first = call i64 @observe(i64 %a)
  %second = call i64 @observe(i64 %b)
  %third = call i64 @observe(i64 %second)
  %sum = add i64 %first, %third
  ret i64 %sum
}
