; Everything that stands outside a function body, in LLVM 22's syntax.
source_filename = "dir\\a \22b\22.c"
target datalayout = "e-p1:32:32-p7:128:128:128:32-i64:64-n8:16:32:64-S128-ni:7"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl mark"
module asm "mark:"

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x ptr] }>
%"with space" = type {}
%0 = type { half, bfloat }
%hidden = type opaque

$group = comdat any
$"odd group" = comdat largest
$alone = comdat nodeduplicate

@0 = private unnamed_addr constant [4 x i8] c"a\0A\FF\00", align 1
@2 = internal global %0 { half 0xH3C00, bfloat 0xR3F80 }
@"7" = global %"with space" zeroinitializer
@group = linkonce_odr hidden global i1 true, section "data", comdat, align 16, !note !0
@member = weak_odr protected local_unnamed_addr global i128 -170141183460469231731687303715884105728, comdat($"odd group")
@outside = external dllimport global %hidden
@maybe = extern_weak addrspace(1) global i8
@local = dso_local thread_local(initialexec) externally_initialized global i32 undef, partition "part"
@shared = common global [2 x i16] zeroinitializer, code_model "large", no_sanitize_address, sanitize_memtag
@tagged = available_externally constant i8 poison #1
@nested = global %pair { i32 u0xFFFFFFFE, %inner <{ i8 s0x7F, [2 x ptr] [ptr @later, ptr null] }> }
@floats = global { float, float, double, double, double } { float 1.5, float 0x7FF4000000000000, double -0.0, double 1.0e-310, double 0x3FB999999999999A }
@wide = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000014000000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@lanes = global { <2 x i8>, <4 x float>, [0 x i8] } { <2 x i8> <i8 300, i8 poison>, <4 x float> splat (float 2.0), [0 x i8] [] }
@offset = global i32 trunc (i64 sub (i64 ptrtoint (ptr @later to i64), i64 ptrtoaddr (ptr @offset to i64)) to i32)
@inside = global ptr getelementptr inbounds nuw inrange(-4, 8) (%pair, ptr @nested, i64 0, i32 1)
@far = global ptr addrspacecast (ptr addrspace(1) @maybe to ptr)
@signed = global ptr ptrauth (ptr @later, i32 2, i64 99, ptr @signed)
@direct = global [3 x ptr] [ptr dso_local_equivalent @later, ptr no_cfi @later, ptr blockaddress(@later, %target)]
@llvm.used = appending global [1 x ptr] [ptr @far], section "llvm.metadata"
@second = alias i8, getelementptr (i8, ptr @first, i64 1)
@first = internal alias %pair, ptr @nested
@chosen = ifunc void (), ptr @choose

define ptr @choose() comdat($alone) { ret ptr @later }

define weak fastcc void @later() unnamed_addr #0 section "text" align 32 gc "shadow-stack" prefix i32 1 prologue i8 2 !note !1 {
  br label %target
target:
  ret void
}

declare !note !0 cc 11 noundef range(i8 -3, 9) signext i8 @ranged(i8 returned, <2 x float> nofpclass(nan ninf zero), ...)
declare void @pointers(ptr sret(%pair) align 8 dead_on_unwind writable initializes((0, 4), (8, 12)), ptr byval(i64) "key"="value", ptr captures(address_is_null, ret: address, provenance) dereferenceable_or_null(8), ptr captures(ret: address) nonnull readonly)
declare noalias ptr @allocate(i64 allocalign, i64, ptr allocptr) allocsize(0, 1) allockind("realloc,zeroed,aligned") memory(read, argmem: readwrite, errnomem: write)
declare riscv_vls_cc(256) void @scalable(<vscale x 2 x i64>, target("thing", i8, 3)) addrspace(1) vscale_range(1, 16) uwtable(sync) alignstack(16)
declare void @old(ptr nocapture) argmemonly readonly "null-pointer-is-valid"="true"

attributes #0 = { noinline optnone uwtable alignstack=8 "frame-pointer"="all" "flag" }
attributes #1 = { "bss-section"="zeros" }

!named = !{!0, !1}
!\31odd\20name = !{}
!0 = !{!"text\00", null, i64 7, !{ptr @later}, !1}
!1 = distinct !{!1, !2}
!2 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!0, null})
