; With --inject=share-spill-slot, %x and %y wait for the call in one slot, as no vector register survives it.
target triple = "x86_64-unknown-linux-gnu"

declare i64 @observe(i64)

define i64 @f(i64 noundef %a, i64 noundef %b) {
  %x = sitofp i64 %a to double
  %y = sitofp i64 %b to double
  %ignored = call i64 @observe(i64 %a)
  %less = fcmp olt double %x, %y
  %wide = zext i1 %less to i64
  ret i64 %wide
}
