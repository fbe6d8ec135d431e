#include "tests/x86_64/processor.h"

#include "tests/testing.h"

#include <cpuid.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *const condition_names[CONDITION_COUNT] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                                      "s", "ns", "p", "np", "l", "ge", "le", "g"};

static void require_extensions(void) {
    static const struct {
        const char *name;
        uint32_t leaf, in_ebx, in_ecx;
    } extensions[] = {
        {"SSE4.2", 1, 0, bit_SSE4_2}, {"POPCNT", 1, 0, bit_POPCNT},        {"MOVBE", 1, 0, bit_MOVBE},
        {"BMI1", 7, bit_BMI, 0},      {"LZCNT", 0x80000001, 0, bit_LZCNT}, {"BMI2", 7, bit_BMI2, 0},
    };
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        uint32_t eax, ebx = 0, ecx = 0, edx;
        __get_cpuid_count(extensions[i].leaf, 0, &eax, &ebx, &ecx, &edx);
        if (!((ebx & extensions[i].in_ebx) | (ecx & extensions[i].in_ecx)))
            fail_msg("this processor lacks %s, so the semantics cannot be held against it",
                     extensions[i].name);
    }
}

static void write_registers(FILE *file, bool loads) {
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        size_t offset = reg < X86_XMM0
                            ? offsetof(Snapshot, general) + sizeof(uint64_t) * reg
                            : offsetof(Snapshot, vectors) + 2 * sizeof(uint64_t) * (reg - X86_XMM0);
        const char *move = reg < X86_XMM0 ? "movq" : "movups";
        if (loads)
            fprintf(file, "%s buffer+%zu(%%rip), %%%s\n", move, offset, x86_register_name(reg));
        else
            fprintf(file, "%s %%%s, buffer+%zu(%%rip)\n", move, x86_register_name(reg), offset);
    }
}

static void write_assembly(FILE *file, const Samples *samples) {
    fputs(".globl enter, snapshot, entries\n.text\n"
          "enter: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
          "movq %rsp, own_stack(%rip); movq %rdi, entry(%rip)\n",
          file);
    write_registers(file, true);
    fprintf(file, "jmp *entry(%%rip)\nlanding: movb $1, buffer+%zu(%%rip)\nfinish:\n",
            offsetof(Snapshot, has_landed));
    write_registers(file, false);
    for (size_t i = 0; i < CONDITION_COUNT; i++)
        fprintf(file, "set%s buffer+%zu(%%rip)\n", condition_names[i], offsetof(Snapshot, conditions) + i);
    fputs("movq own_stack(%rip), %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n",
          file);
    for (size_t i = 0; i < samples->list.count; i++)
        fprintf(file, ".L%zu: %s; %s; jmp finish\n", i, samples->list.items[i].prelude,
                samples->list.items[i].text);
    fprintf(file, ".data\n.balign %d\nsnapshot: buffer: .zero %zu\nown_stack: .quad 0\nentry: .quad 0\n",
            BUFFER_SIZE, sizeof(Snapshot));
    fputs("entries: .quad landing\n", file);
    for (size_t i = 0; i < samples->list.count; i++) fprintf(file, ".quad .L%zu\n", i);
    fputs(".section .note.GNU-stack,\"\",@progbits\n", file);
}

static sigjmp_buf *escape(void) {
    static sigjmp_buf place;
    return &place;
}

static void on_fault(int number) { siglongjmp(*escape(), number); }

/* A sample has no stack that a handler could run on. */
static void catch_faults(void (*handler)(int)) {
    static char room[1 << 16];
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    assert_int_equal(sigaltstack(&stack, NULL), 0);
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(faults); i++) assert_int_equal(sigaction(faults[i], &action, NULL), 0);
}

Processor processor_open(Arena *arena, const Samples *samples) {
    require_extensions();
    const char *parent = getenv("TMPDIR");
    char *path = (char *)arena_printf(arena, "%s/lockstep-test-XXXXXX", parent ? parent : "/tmp");
    assert_int_equal(close(mkstemp(path)), 0);
    FILE *pipe = popen(arena_printf(arena, "cc -shared -nostdlib -x assembler - -o '%s'", path), "w");
    assert_non_null(pipe);
    write_assembly(pipe, samples);
    int status = pclose(pipe);
    Processor processor = {.library = status ? NULL : dlopen(path, RTLD_NOW)};
    unlink(path);
    if (!processor.library) fail_msg("cc did not turn the samples into a library that can be loaded");
    void *enter = dlsym(processor.library, "enter");
    memcpy(&processor.enter, &enter, sizeof enter);
    processor.snapshot = dlsym(processor.library, "snapshot");
    const uint64_t *entries = dlsym(processor.library, "entries");
    processor.landing = entries[0];
    processor.entries = entries + 1;
    catch_faults(on_fault);
    return processor;
}

bool processor_run(const Processor *processor, size_t sample) {
    if (sigsetjmp(*escape(), 0)) return false;
    processor->enter(processor->entries[sample]);
    return true;
}

void processor_close(Processor *processor) {
    catch_faults(SIG_DFL);
    dlclose(processor->library);
}
