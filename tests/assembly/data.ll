; A global of every kind, for llc to lower.
$pair = comdat any
$inline = comdat any
$single = comdat nodeduplicate

%padded = type { i8, i32, [0 x i8], i16, x86_fp80 }

@flag = global i1 true
@odd = global i19 -2
@wide = global i200 -81985529216486896
@floats = constant { half, bfloat, float, double, fp128, x86_fp80 } { half 1.5, bfloat 1.5, float -0.0, double 0x7FF8000000000001, fp128 0xL00000000000000013FFF000000000000, x86_fp80 0xK3FFF8000000000000001 }
@padded = global %padded { i8 1, i32 undef, [0 x i8] zeroinitializer, i16 poison, x86_fp80 0xK00000000000000000000 }
@packed = global <{ i8, i64 }> <{ i8 1, i64 -1 }>
@lanes = global <3 x i16> <i16 1, i16 undef, i16 3>
@splat = global <4 x float> splat (float 2.0)
@truths = global <11 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1, i1 0, i1 1, i1 1>
@triples = global <2 x i24> <i24 66051, i24 263430>
@pointers = global <2 x ptr> <ptr @flag, ptr null>
@repeated = global [40 x i8] c"\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07"
@huge = global [1000000000 x i32] zeroinitializer
@empty = global {} zeroinitializer
@nothing = internal global [0 x i32] zeroinitializer
@unknown = global [3 x i32] undef
@counter = internal global i64 0, align 32
@shared = common global [3 x i32] zeroinitializer, align 8
@replaceable = weak global i32 1
@pair = linkonce_odr global i32 2, comdat
@guard = linkonce_odr global i64 0, comdat($pair)
@single = global i32 2, comdat
@hidden = hidden global i32 3
@protected = protected global i32 4
@near = dso_local global i32 5
@thread = thread_local global i32 6
@thread_zero = internal thread_local global [4 x i64] zeroinitializer
@placed = global i32 7, section "mine"
@text = private unnamed_addr constant [19 x i8] c"a\22 &lt; # ; /* \\\0A\FF\00"
@inner_nul = private unnamed_addr constant [4 x i8] c"a\00b\00"
@utf16 = private unnamed_addr constant [3 x i16] [i16 256, i16 1, i16 0]
@eight = private unnamed_addr constant double 3.0
@0 = private constant i8 10
@1 = private constant i8 11
@2 = internal global ptr @3
@"a name, \22quoted\22" = global i8 12
@"\01raw" = private global i8 13
@"$dollar" = global ptr @"a name, \22quoted\22"
@outside = external global i32
@perhaps = extern_weak global i32
@borrowed = available_externally global i32 14

@addresses = constant [9 x ptr] [ptr @outside, ptr @perhaps, ptr @near, ptr @second, ptr @alias, ptr @"$dollar",
  ptr getelementptr (%padded, ptr @padded, i64 -1, i32 3), ptr inttoptr (i64 16 to ptr), ptr no_cfi @function]
@as_integer = global i64 add (i64 ptrtoint (ptr @flag to i64), i64 3)
@relative = internal constant [3 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @relative to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @relative to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @imported to i64),
                      i64 ptrtoint (ptr getelementptr (i8, ptr @relative, i64 8) to i64)) to i32)]
@targets = internal constant [3 x ptr] [ptr blockaddress(@function, %one), ptr blockaddress(@function, %two),
                                        ptr blockaddress(@function, %one)]
@distance = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@function, %two) to i64),
                                                  i64 ptrtoint (ptr blockaddress(@function, %one) to i64)) to i32)

@alias = dso_local alias i32, ptr @near
@second = internal alias i8, getelementptr (i8, ptr @wide, i64 1)
@weak_alias = weak alias i32, ptr @hidden

@llvm.used = appending global [1 x ptr] [ptr @counter], section "llvm.metadata"

declare void @imported()

define dso_local ptr @function(ptr %to) align 32 {
  store volatile i8 1, ptr @1
  indirectbr ptr %to, [label %one, label %two]
one:
  ret ptr @near
two:
  ret ptr @"$dollar"
}

define linkonce_odr void @inline() comdat {
  ret void
}

define internal void @3() {
  ret void
}
