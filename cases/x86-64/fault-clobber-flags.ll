; With --inject=clobber-flags, making the zero overwrites the comparison.
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 noundef %a, i64 noundef %b) {
  %below = icmp ult i64 %a, %b
  %kept = select i1 %below, i64 %a, i64 0
  ret i64 %kept
}
