; A store of the value that is there already needs writable memory.

define void @src(ptr dereferenceable(1) %p) {
entry:
  %v = load i8, ptr %p
  %same = icmp eq i8 %v, 9
  br i1 %same, label %done, label %set
set:
  store i8 9, ptr %p
  br label %done
done:
  ret void
}

; expect: invalid
define void @tgt(ptr dereferenceable(1) %p) {
  store i8 9, ptr %p
  ret void
}
