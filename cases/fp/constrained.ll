; A constrained operation that need not keep its exceptions may be merged or dropped, and never added.

declare float @llvm.experimental.constrained.fmul.f32(float, float, metadata, metadata)
declare void @show(float, float)
declare void @set_mode()

define void @src_merged(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.maytrap") strictfp
  %b = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.maytrap") strictfp
  call void @show(float %a, float %b) strictfp
  ret void
}

; expect: valid
define void @tgt_merged(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.maytrap") strictfp
  call void @show(float %a, float %a) strictfp
  ret void
}

define void @src_merged_though_strict(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  %b = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  call void @show(float %a, float %b) strictfp
  ret void
}

; expect: unknown
define void @tgt_merged_though_strict(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  call void @show(float %a, float %a) strictfp
  ret void
}

define void @src_merged_across_a_call(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @set_mode() strictfp
  %b = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @show(float %a, float %b) strictfp
  ret void
}

; expect: unknown
define void @tgt_merged_across_a_call(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  call void @set_mode() strictfp
  call void @show(float %a, float %a) strictfp
  ret void
}

define void @src_times_one(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float 1.0, metadata !"round.tonearest", metadata !"fpexcept.maytrap") strictfp
  call void @show(float %a, float %y) strictfp
  ret void
}

; expect: valid
define void @tgt_times_one(float %x, float %y) strictfp {
  call void @show(float %x, float %y) strictfp
  ret void
}

define void @src_added(float %x, float %y) strictfp {
  call void @show(float %x, float %y) strictfp
  ret void
}

; expect: unknown
define void @tgt_added(float %x, float %y) strictfp {
  %a = call float @llvm.experimental.constrained.fmul.f32(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.maytrap") strictfp
  call void @show(float %x, float %y) strictfp
  ret void
}
