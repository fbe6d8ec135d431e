/* tests/cli/samples.h: IR that several tests use. */
#pragma once

#define I8_FUNCTION(name, body) "define i8 @" name "(i8 %x) {\n  " body "\n  ret i8 %r\n}\n"

#define WRAPS "%r = add i8 %x, 1"
#define NO_WRAP "%r = add nsw i8 %x, 1"
#define RETURNS_TWICE "%r = call i8 null() returns_twice"
#define CALLS_OUT "%r = call i8 asm \"\", \"=r,r\"(i8 %x)"

/* Counts up to %x, and returns `result`. */
#define COUNTING_LOOP(name, result)                    \
    "define i32 @" name "(i32 noundef %x) {\n"         \
    "entry:\n"                                         \
    "  br label %loop\n"                               \
    "loop:\n"                                          \
    "  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n" \
    "  %next = add i32 %i, 1\n"                        \
    "  %done = icmp eq i32 %i, %x\n"                   \
    "  br i1 %done, label %exit, label %loop\n"        \
    "exit:\n"                                          \
    "  ret i32 " result "\n"                           \
    "}\n"

/* Valid since the constant is a prime, which no solver shows in the time of a test. */
#define HARD_PAIR                                        \
    "define i1 @src(i32 noundef %a, i32 noundef %b) {\n" \
    "  %x = zext i32 %a to i64\n"                        \
    "  %y = zext i32 %b to i64\n"                        \
    "  %p = mul i64 %x, %y\n"                            \
    "  %r = icmp eq i64 %p, 9223372036854775783\n"       \
    "  ret i1 %r\n"                                      \
    "}\n"                                                \
    "define i1 @tgt(i32 noundef %a, i32 noundef %b) {\n" \
    "  ret i1 false\n"                                   \
    "}\n"

/* LLVM 22's CodeGenPrepare hoists the zext with its nneg, and makes the range check read it. */
#define GUARDED_INDEX                              \
    "define i64 @slot(ptr %cursor, i1 %ready) {\n" \
    "start:\n"                                     \
    "  %pos = load i32, ptr %cursor, align 4\n"    \
    "  br i1 %ready, label %guard, label %none\n"  \
    "found:\n"                                     \
    "  %wide = zext nneg i32 %pos to i64\n"        \
    "  ret i64 %wide\n"                            \
    "guard:\n"                                     \
    "  %fits = icmp ult i32 %pos, 100\n"           \
    "  br i1 %fits, label %found, label %none\n"   \
    "none:\n"                                      \
    "  ret i64 100\n"                              \
    "}\n"
