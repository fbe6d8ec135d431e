; A bug of LLVM 22.1.8, for x86-64 and AArch64. `clang -O2` reaches it from this C:
;
;     long pick(int *cursor) {
;         int pos = *cursor;
;         if (ready()) return 100;
;         note(0);
;         if (pos < 0) return 100;
;         note(1);
;         return pos;
;     }
;
; CodeGenPrepare moves the extension up to its load and keeps nneg, and then makes the test of the sign read the
; extension. For a negative pos the target branches on poison. The machine code is still right, as long as no later
; pass trusts the flag.

declare void @note(i32)
declare i1 @ready()

define i64 @src(ptr noundef %cursor) {
entry:
  %pos = load i32, ptr %cursor
  %stops = call i1 @ready()
  br i1 %stops, label %done, label %test
test:
  call void @note(i32 0)
  %negative = icmp slt i32 %pos, 0
  br i1 %negative, label %done, label %found
found:
  call void @note(i32 1)
  %wide = zext nneg i32 %pos to i64
  br label %done
done:
  %result = phi i64 [ 100, %entry ], [ 100, %test ], [ %wide, %found ]
  ret i64 %result
}

; expect: invalid ub
define i64 @tgt(ptr noundef %cursor) {
entry:
  %pos = load i32, ptr %cursor
  %wide = zext nneg i32 %pos to i64
  %stops = call i1 @ready()
  br i1 %stops, label %done, label %test
test:
  %narrow = trunc i64 %wide to i32
  call void @note(i32 0)
  %negative = icmp slt i32 %narrow, 0
  br i1 %negative, label %done, label %found
found:
  call void @note(i32 1)
  br label %done
done:
  %result = phi i64 [ 100, %entry ], [ 100, %test ], [ %wide, %found ]
  ret i64 %result
}
