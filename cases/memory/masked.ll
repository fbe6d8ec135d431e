; A masked access touches only the lanes that are on.

define <2 x i8> @src_all_loaded(ptr %p) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> <i1 true, i1 true>, <2 x i8> poison)
  ret <2 x i8> %r
}

; expect: valid
define <2 x i8> @tgt_all_loaded(ptr %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}

define <2 x i8> @src_one_loaded(ptr %p) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> <i1 true, i1 false>, <2 x i8> poison)
  ret <2 x i8> %r
}

; expect: invalid ub
define <2 x i8> @tgt_one_loaded(ptr %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}

define void @src_all_stored(ptr dereferenceable(2) %p, <2 x i8> %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr align 1 %p, <2 x i1> <i1 true, i1 true>)
  ret void
}

; expect: valid
define void @tgt_all_stored(ptr dereferenceable(2) %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p, align 1
  ret void
}

define void @src_one_stored(ptr dereferenceable(2) %p, <2 x i8> %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr align 1 %p, <2 x i1> <i1 true, i1 false>)
  ret void
}

; expect: invalid
define void @tgt_one_stored(ptr dereferenceable(2) %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p, align 1
  ret void
}
