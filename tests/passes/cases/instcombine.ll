declare ptr @same(ptr returned)
declare void @use(i8)

; has: add i8 %x, 3
define i8 @constant_left(i8 %x) {
  %r = add i8 3, %x
  ret i8 %r
}

; has: add nsw i8 %x, -3
define i8 @minus_constant(i8 %x) {
  %r = sub nuw nsw i8 %x, 3
  ret i8 %r
}

; lacks: nsw
define i8 @minus_least(i8 %x) {
  %r = sub nsw i8 %x, -128
  ret i8 %r
}

; has: add nsw i8 %x, 7
define i8 @two_adds(i8 %x) {
  %a = add nsw i8 %x, 3
  %r = add nsw i8 %a, 4
  ret i8 %r
}

; has: add i8 %x, -56
define i8 @two_adds_that_wrap(i8 %x) {
  %a = add nsw i8 %x, 100
  %r = add nsw i8 %a, 100
  ret i8 %r
}

; has: sub i8 %x, %y
define i8 @plus_negation(i8 %x, i8 %y) {
  %n = sub i8 0, %y
  %r = add i8 %x, %n
  ret i8 %r
}

; has: sub i8 9, %x
define i8 @onto_difference(i8 %x) {
  %d = sub i8 4, %x
  %r = add i8 %d, 5
  ret i8 %r
}

; has: sub i8 -1, %x
define i8 @sum_from_constant(i8 %x) {
  %s = add i8 %x, 5
  %r = sub i8 4, %s
  ret i8 %r
}

; has: sub i8 %y, %z
define i8 @common_addend(i8 %x, i8 %y, i8 %z) {
  %a = add i8 %x, %y
  %b = add i8 %z, %x
  %r = sub i8 %a, %b
  ret i8 %r
}

; has: sub i8 0, %y
define i8 @minus_own_sum(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %r = sub i8 %x, %a
  ret i8 %r
}

; has: shl nuw i8 %x, 1
define i8 @doubled(i8 %x) {
  %r = add nuw i8 %x, %x
  ret i8 %r
}

; has: sub nsw i8 0, %x
define i8 @times_minus_one(i8 %x) {
  %r = mul nuw nsw i8 %x, -1
  ret i8 %r
}

; has: shl i8 %x, 7
define i8 @times_least(i8 %x) {
  %r = mul nsw i8 %x, -128
  ret i8 %r
}

; lacks: div
; lacks: rem
define i8 @powers_of_two(i8 %x) {
  %a = sdiv exact i8 %x, 2
  %b = udiv i8 %a, 4
  %r = urem i8 %b, 8
  ret i8 %r
}

; unchanged
define i8 @signed_quotient(i8 %x) {
  %r = sdiv i8 %x, 4
  ret i8 %r
}

; has: udiv
define i8 @nonnegative_quotient(i8 %x) {
  %h = lshr i8 %x, 1
  %r = sdiv i8 %h, 3
  ret i8 %r
}

; has: ret i64 %n
define i64 @distance(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}

; has: shl i8 %x, 5
define i8 @two_shifts(i8 %x) {
  %a = shl nuw i8 %x, 2
  %r = shl i8 %a, 3
  ret i8 %r
}

; has: and i8 %x, 31
define i8 @shift_and_back(i8 %x) {
  %a = shl i8 %x, 3
  %r = lshr i8 %a, 3
  ret i8 %r
}

; has: ret i8 %x
define i8 @exact_and_back(i8 %x) {
  %a = ashr exact i8 %x, 3
  %r = shl i8 %a, 3
  ret i8 %r
}

; has: @llvm.fshl.i8
define i8 @rotation(i8 %x) {
  %a = shl i8 %x, 3
  %b = lshr i8 %x, 5
  %r = or i8 %b, %a
  ret i8 %r
}

; has: and i8 %x, 15
define i8 @masked_away(i8 %x, i8 %y) {
  %h = shl i8 %y, 4
  %s = add i8 %x, %h
  %r = and i8 %s, 15
  ret i8 %r
}

; has: trunc i16 %x to i8
define i8 @truncated_away(i16 %x) {
  %s = and i16 %x, 255
  %r = trunc nuw i16 %s to i8
  ret i8 %r
}

; has: and i8 %x, 6
define i8 @two_masks(i8 %x) {
  %a = and i8 %x, 3
  %b = and i8 %x, 5
  %r = xor i8 %a, %b
  ret i8 %r
}

; has: or i8 %x, %y
define i16 @extended_or(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %r = or i16 %a, %b
  ret i16 %r
}

; has: lshr i8 %x, 2
define i16 @extended_shift(i8 %x) {
  %a = zext i8 %x to i16
  %r = lshr i16 %a, 2
  ret i16 %r
}

; has: fcmp uge
define i1 @opposite_test(float %x, float %y) {
  %t = fcmp olt float %x, %y
  %r = xor i1 %t, true
  ret i1 %r
}

; has: add i8 %x, -48
define i1 @range(i8 %x) {
  %a = icmp sgt i8 %x, 47
  %b = icmp slt i8 %x, 58
  %r = and i1 %a, %b
  ret i1 %r
}

; lacks: select
define i1 @range_by_choice(i8 %x) {
  %a = icmp eq i8 %x, 5
  %b = icmp samesign ult i8 %x, 5
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}

; has: zext i8 %x to i32
define i32 @two_extensions(i8 %x) {
  %a = zext i8 %x to i16
  %r = sext i16 %a to i32
  ret i32 %r
}

; has: sext i8 %x to i16
define i16 @truncated_extension(i8 %x) {
  %a = sext i8 %x to i32
  %r = trunc i32 %a to i16
  ret i16 %r
}

; has: and i16 %x, 255
define i16 @extended_truncation(i16 %x) {
  %a = trunc i16 %x to i8
  %r = zext i8 %a to i16
  ret i16 %r
}

; has: zext nneg
define i16 @nonnegative_extension(i8 %x) {
  %a = lshr i8 %x, 1
  %r = sext i8 %a to i16
  ret i16 %r
}

; has: add i8 %x, %y
define i8 @promoted_sum(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = sext i8 %y to i32
  %s = add nsw i32 %a, %b
  %r = trunc i32 %s to i8
  ret i8 %r
}

; has: uitofp i8 %x
define float @converted(i8 %x) {
  %a = zext i8 %x to i32
  %r = sitofp i32 %a to float
  ret float %r
}

; has: icmp sgt i8 %x, 3
define i1 @bound_left(i8 %x) {
  %r = icmp slt i8 3, %x
  ret i1 %r
}

; has: icmp ne i8 %x, 0
define i1 @above_zero(i8 %x) {
  %r = icmp ugt i8 %x, 0
  ret i1 %r
}

; has: icmp slt i8 %x, 0
define i1 @at_most(i8 %x) {
  %r = icmp samesign sle i8 %x, -1
  ret i1 %r
}

; has: xor i1 %c, true
define i1 @is_false(i1 %c) {
  %r = icmp eq i1 %c, false
  ret i1 %r
}

; has: icmp ult i8 %x, %y
define i1 @extended_test(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %r = icmp slt i32 %a, %b
  ret i1 %r
}

; has: icmp slt i8 %x, 7
define i1 @moved_bound(i8 %x) {
  %a = add nsw i8 %x, 3
  %r = icmp slt i8 %a, 10
  ret i1 %r
}

; unchanged
define i1 @wrapping_bound(i8 %x) {
  %a = add i8 %x, 3
  %r = icmp slt i8 %a, 10
  ret i1 %r
}

; has: icmp ne i8 %x, %y
define i1 @no_difference(i8 %x, i8 %y) {
  %d = sub i8 %x, %y
  %r = icmp ne i8 %d, 0
  ret i1 %r
}

; has: and i8 %x, 48
define i1 @field(i8 %x) {
  %s = lshr i8 %x, 4
  %f = and i8 %s, 3
  %r = icmp eq i8 %f, 0
  ret i1 %r
}

; has: select i1 %c, i8 %y, i8 %x
define i8 @negated_select(i1 %c, i8 %x, i8 %y) {
  %n = xor i1 %c, true
  %r = select i1 %n, i8 %x, i8 %y
  ret i8 %r
}

; has: br i1 %c, label %b, label %a
define i8 @negated_branch(i1 %c) {
  %n = xor i1 %c, true
  br i1 %n, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; has: sext i1 %c
define i8 @select_of_all_ones(i1 %c) {
  %r = select i1 %c, i8 -1, i8 0
  ret i8 %r
}

; has: and i1 %c, %d
define i1 @defined_and(i1 %c, i1 noundef %d) {
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

; unchanged
; broken by: select-to-and
define i1 @poison_and(i1 %c, i1 %d) {
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

; has: @llvm.umax.i8
define i8 @larger(i8 %x, i8 %y) {
  %t = icmp ult i8 %x, %y
  %r = select i1 %t, i8 %y, i8 %x
  ret i8 %r
}

; has: @llvm.abs.i8
define i8 @magnitude(i8 %x) {
  %t = icmp slt i8 %x, 0
  %n = sub i8 0, %x
  %r = select i1 %t, i8 %n, i8 %x
  ret i8 %r
}

; has: select i1 %c, i8 %x, i8 7
define i8 @twice_chosen(i1 %c, i8 %x, i8 %y) {
  %a = select i1 %c, i8 %x, i8 %y
  %r = select i1 %c, i8 %a, i8 7
  ret i8 %r
}

; has: select i1 %c, i8 12, i8 15
define i8 @into_select(i1 %c) {
  %a = select i1 %c, i8 4, i8 5
  %r = mul i8 %a, 3
  ret i8 %r
}

; has: phi i1
define i1 @into_phi(i1 %c, i8 %x) {
start:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi i8 [ 0, %start ], [ %x, %side ]
  %r = icmp ne i8 %p, 0
  ret i1 %r
}

; has: phi i8
define i16 @out_of_phi(i1 %c, i8 %x, i8 %y) {
  br i1 %c, label %a, label %b
a:
  %p = zext nneg i8 %x to i16
  br label %join
b:
  %q = zext i8 %y to i16
  br label %join
join:
  %r = phi i16 [ %p, %a ], [ %q, %b ]
  ret i16 %r
}

; lacks: phi
define void @idle_counter() {
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %next, %loop ]
  %next = add i8 %i, 1
  call void @use(i8 0)
  br label %loop
}

; has: switch i8 %x
define i8 @narrow_switch(i8 %x) {
  %w = zext i8 %x to i32
  switch i32 %w, label %a [ i32 200, label %b ]
a:
  ret i8 1
b:
  ret i8 2
}

; has: getelementptr inbounds i8, ptr %p, i64 12
define ptr @field_steps(ptr %p) {
  %a = getelementptr inbounds { i32, i32 }, ptr %p, i64 0, i32 1
  %r = getelementptr inbounds i32, ptr %a, i64 2
  ret ptr %r
}

; has: getelementptr inbounds i32, ptr %p, i64 %i
define ptr @element(ptr %p, i64 %i) {
  %r = getelementptr inbounds [8 x i32], ptr %p, i64 0, i64 %i
  ret ptr %r
}

; has: ret i8 %x
define i8 @stored(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; lacks: store
define void @poisoned(ptr %p) {
  store i8 poison, ptr %p
  ret void
}

; unchanged
define void @undefined(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

; lacks: alloca
define void @never_read(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  ret void
}

; lacks: call
define void @empty_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

; has: store i16 257
define void @small_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}

; has: ret ptr %p
define ptr @returned(ptr noundef %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}
