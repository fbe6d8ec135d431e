; Prints what it finds when it uses the features that clang does not make from C or C++.
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [5 x i8] c"%ld\0A\00"
@relative = private constant [2 x i32] [i32 0, i32 trunc (i64 sub (i64 ptrtoint (ptr @format to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@lost = global ptr blockaddress(@wide_switch, %nowhere)
@numbers = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr

declare i32 @printf(ptr, ...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare void @llvm.va_start.p0(ptr)
declare ptr @llvm.load.relative.i32(ptr, i32)
declare i32 @llvm.eh.typeid.for.p0(ptr)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)

define void @show(i64 %x) {
  %text = call ptr @llvm.load.relative.i32(ptr @relative, i32 4)
  %ignored = tail call i32 (ptr, ...) @printf(ptr %text, i64 %x)
  ret void
}

define i64 @sum(i64 %count, ...) {
entry:
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %left = phi i64 [ %count, %entry ], [ %fewer, %loop ]
  %total = phi i64 [ 0, %entry ], [ %more, %loop ]
  %integer = va_arg ptr %list, i64
  %real = va_arg ptr %list, double
  %rounded = fptosi double %real to i64
  %product = mul i64 %integer, %rounded
  %more = add i64 %total, %product
  %fewer = sub i64 %left, 1
  %again = icmp ne i64 %fewer, 0
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

define i64 @wide_switch(i128 %x) {
entry:
  switch i128 %x, label %done [ i128 1, label %low
                                i128 18446744073709551617, label %high ]
low:
  br label %done
high:
  br label %done
nowhere:
  br label %done
done:
  %which = phi i64 [ 0, %entry ], [ 1, %low ], [ 2, %high ], [ 3, %nowhere ]
  ret i64 %which
}

define i64 @throw_if(i1 %throws, ptr %type) {
  br i1 %throws, label %throw, label %return
throw:
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  call void @__cxa_throw(ptr %exception, ptr %type, ptr null)
  unreachable
return:
  ret i64 100
}

; The filter lets an int through, and stops a long. The phi tells which call threw.
define i64 @filter(i1 %first, ptr %type) personality ptr @__gxx_personality_v0 {
entry:
  %got = invoke i64 @throw_if(i1 %first, ptr %type) to label %second unwind label %pad
second:
  %never = invoke i64 @throw_if(i1 true, ptr %type) to label %done unwind label %pad
pad:
  %stage = phi i64 [ 10, %entry ], [ %got, %second ]
  %caught = landingpad { ptr, i32 } filter [1 x ptr] [ptr @_ZTIi]
  %exception = extractvalue { ptr, i32 } %caught, 0
  %selector = extractvalue { ptr, i32 } %caught, 1
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  %is_filtered = icmp slt i32 %selector, 0
  %code = select i1 %is_filtered, i64 %stage, i64 -1
  br label %done
done:
  %result = phi i64 [ %never, %second ], [ %code, %pad ]
  ret i64 %result
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %sum = call i64 (i64, ...) @sum(i64 9, i64 1, double 2.0, i64 3, double 4.0, i64 5, double 6.0, i64 7, double 8.0, i64 9, double 10.0, i64 11, double 12.0, i64 13, double 14.0, i64 15, double 16.0, i64 17, double 18.0)
  call void @show(i64 %sum)
  %which = call i64 @wide_switch(i128 18446744073709551617)
  call void @show(i64 %which)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 10, i32 20, i32 30, i32 40>, ptr @numbers, <4 x i1> <i1 0, i1 1, i1 0, i1 1>)
  %lanes = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 @numbers, <4 x i1> <i1 1, i1 1, i1 1, i1 0>, <4 x i32> splat (i32 500))
  %total = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %lanes)
  %wide = zext i32 %total to i64
  call void @show(i64 %wide)
  %early = call i64 @filter(i1 true, ptr @_ZTIl)
  call void @show(i64 %early)
  %late = call i64 @filter(i1 false, ptr @_ZTIl)
  call void @show(i64 %late)
  %never = invoke i64 @filter(i1 true, ptr @_ZTIi) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr @_ZTIl catch ptr @_ZTIi
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %is_int = icmp eq i32 %selector, %id
  %answer = zext i1 %is_int to i64
  call void @show(i64 %answer)
  br label %done
done:
  ret i32 0
}
