; The LangRef leaves open whether bytes that are written back as an integer keep their provenance.

define void @src_written_back(ptr noalias noundef writable dereferenceable(1) %p) {
  ret void
}

; expect: unknown
define void @tgt_written_back(ptr noalias noundef writable dereferenceable(1) %p) {
  %old = load i8, ptr %p
  store i8 %old, ptr %p
  ret void
}
