; With --inject=misalign-stack, @observe is called with rsp 8 bytes off.
target triple = "x86_64-unknown-linux-gnu"

declare i64 @observe(i64)

define i64 @f(i64 noundef %a, i64 noundef %b) {
  %seen = call i64 @observe(i64 %a)
  %next = add i64 %seen, 1
  ret i64 %next
}
