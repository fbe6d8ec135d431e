; One callee is called with and without an attribute. To drop it is a refinement, and adds no event.

declare void @step()
declare i8 @ask()

define i8 @src(i8 %x) {
  call void @step() memory(none)
  %a = call i8 @ask()
  call void @step()
  %r = add i8 %a, 0
  ret i8 %r
}

; expect: valid
define i8 @tgt(i8 %x) {
  call void @step()
  %a = call i8 @ask()
  call void @step()
  ret i8 %a
}
