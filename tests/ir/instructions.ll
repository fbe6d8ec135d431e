; Every instruction, in LLVM 22's syntax.
declare i32 @personality(...)
declare i32 @callee(i32, ...)
declare void @may_throw()
declare void @llvm.assume(i1)
declare i32 @llvm.ctlz.i32(i32, i1 immarg)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @llvm.smax.i32(i32, i32)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

define i32 @integers(i32 %a, i32, <2 x i32> %v) {
  %2 = add nuw nsw i32 %a, %0
  sub nsw i32 %2, 1
  %7 = mul nuw i32 %3, -1
  %"quoted name" = udiv exact i32 %7, 3
  %sdiv = sdiv i32 %"quoted name", %a
  %urem = urem i32 %sdiv, 5 /* a comment between tokens */
  %srem = srem <2 x i32> %v, splat (i32 7)
  %shl = shl nuw i32 %urem, 1
  %lshr = lshr exact i32 %shl, 1
  %ashr = ashr i32 %lshr, 1
  %and = and i32 %ashr, 255
  %or = or disjoint i32 %and, 256
  %xor = xor i32 %or, ptrtoint (ptr @callee to i32)
  %narrow = trunc nuw nsw i32 %xor to i8
  %zero = zext nneg i8 %narrow to i32
  %sign = sext <2 x i32> %srem to <2 x i64>
  %less = icmp samesign ult i32 %zero, %a
  %pick = select i1 %less, i32 %a, i32 undef
  %fixed = freeze i32 %pick
  ret i32 %fixed
}

define double @floats(float %x, i16 %n) {
  %neg = fneg nnan float %x
  %add = fadd fast float %neg, 1.0
  %sub = fsub nsz arcp float %add, %x
  %mul = fmul contract afn float %sub, %x
  %div = fdiv reassoc ninf float %mul, %x
  %rem = frem float %div, %x
  %half = fptrunc nnan float %rem to half
  %u = fptoui half %half to i8
  %s = fptosi half %half to i8
  %from_u = uitofp nneg i16 %n to float
  %from_s = sitofp i16 %n to float
  %order = fcmp nnan ugt float %from_u, %from_s
  %pick = select nsz i1 %order, float %x, float %rem
  %wide = fpext float %pick to double
  ret double %wide
}

define void @parts(<4 x i8> %v, { i8, [2 x i1] } %s) {
  %lane = extractelement <4 x i8> %v, i64 1
  %with = insertelement <4 x i8> %v, i8 %lane, i32 0
  %mixed = shufflevector <4 x i8> %v, <4 x i8> %with, <2 x i32> <i32 7, i32 poison>
  %bits = bitcast <2 x i8> %mixed to i16
  %member = extractvalue { i8, [2 x i1] } %s, 1, 0, !note !0
  %changed = insertvalue { i8, [2 x i1] } %s, i1 %member, 1, 1
  ret void
}

define void @memory(ptr %p, i32 %n, <2 x i64> %steps) {
  %one = alloca i64
  %many = alloca { i8, double }, i32 %n, align 32, addrspace(5), !note !0
  %byte = load volatile i8, ptr %p, !range !1, !noundef !0
  %next = load atomic ptr, ptr %p syncscope("agent") acquire, align 8, !nonnull !0, !align !2, !dereferenceable !2
  store i64 1, ptr %one
  store atomic volatile i8 %byte, ptr addrspace(5) %many release, align 1
  fence syncscope("singlethread") seq_cst
  %swap = cmpxchg weak volatile ptr %p, i32 %n, i32 0 acq_rel monotonic
  %old = atomicrmw volatile usub_sat ptr %p, i32 1 monotonic, align 16
  %sum = atomicrmw fadd ptr %p, float 1.0 seq_cst
  %field = getelementptr inbounds nuw { i8, [4 x i16] }, ptr %next, i64 1, i32 1, i32 %n
  %each = getelementptr nusw i8, ptr %p, <2 x i64> %steps
  %int = ptrtoint ptr %field to i32
  %address = ptrtoaddr ptr %field to i64
  %back = inttoptr i64 %address to ptr
  %moved = addrspacecast ptr %back to ptr addrspace(3)
  %argument = va_arg ptr %p, i32
  ret void
}

define i32 @control(i32 %x, ptr %to, i1 %c) {
entry:
  switch i32 %x, label %loop [ i32 0, label %end
                               i32 -1, label %end ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], !note !0
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %"7"
"7":
  indirectbr ptr %to, [label %jump, label %never]
jump:
  %out = callbr i32 asm sideeffect "jmp ${2:l}", "=r,r,!i,~{memory}"(i32 %x) to label %end [label %never]
never:
  unreachable
dead:
  %self = add i32 %self, 1
  br label %dead
end:
  %result = phi i32 [ 1, %entry ], [ 1, %entry ], [ %out, %jump ]
  ret i32 %result
}

define i32 @calls(i32 %x, ...) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  %a = tail call noundef i32 (i32, ...) @callee(i32 signext %x, double 1.0) nounwind [ "deopt"(i32 1), "other"() ]
  notail call coldcc void %slot()
  %b = call i32 @llvm.smax.i32(i32 %a, i32 0)
  %c = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %d = call i32 @llvm.ctlz.i32(i32 %b, i1 true)
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i64 4), "nonnull"(ptr %slot) ]
  call void @llvm.memset.p0.i64(ptr align 4 %slot, i8 0, i64 4, i1 false)
  call void asm alignstack inteldialect "nop", "=*m"(ptr elementtype(i32) %slot)
  %e = musttail call i32 (i32, ...) @callee(i32 %d, ...)
  ret i32 %e
}

define i32 @landing() personality ptr @personality {
  %value = invoke i32 (i32, ...) @callee(i32 1) to label %fine unwind label %pad
fine:
  ret i32 %value
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @callee]
  resume { ptr, i32 } %exception
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @may_throw() to label %done unwind label %dispatch
leave:
  catchret from %catch to label %done
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  invoke void @may_throw() [ "funclet"(token %catch) ] to label %leave unwind label %inner
inner:
  %nested = cleanuppad within %catch []
  cleanupret from %nested unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

!0 = !{}
!1 = !{i8 -5, i8 -1, i8 1, i8 9}
!2 = !{i64 8}
