; Code for another processor may not run at all, but a wrong value is wrong on each.
define i8 @src_same(i8 %x) "target-cpu"="x86-64" {
  ret i8 %x
}

; expect: unknown target-cpu
define i8 @tgt_same(i8 %x) "target-cpu"="skylake" {
  ret i8 %x
}

define i8 @src_other(i8 %x) "target-cpu"="x86-64" {
  ret i8 %x
}

; expect: invalid value
define i8 @tgt_other(i8 %x) "target-cpu"="skylake" {
  ret i8 0
}
