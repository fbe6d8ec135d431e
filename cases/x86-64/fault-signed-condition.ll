; With --inject=signed-condition, a number with its top bit set passes for a small one.
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 noundef %a, i64 noundef %b) {
  %below = icmp ult i64 %a, %b
  %wide = zext i1 %below to i64
  ret i64 %wide
}
