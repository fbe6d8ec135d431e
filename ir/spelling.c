#include "ir/spelling.h"

#include "ir/details.h"

/* clang-format off */
const Spelling access_spellings[] = {
    {"none", ACCESS_NONE}, {"read", ACCESS_READ}, {"write", ACCESS_WRITE}, {"readwrite", ACCESS_READ_WRITE}, {0}};

const Spelling alloc_kind_spellings[] = {
    {"alloc", 1}, {"realloc", 2}, {"free", 4}, {"uninitialized", 8}, {"zeroed", 16}, {"aligned", 32}, {0}};

/* In the tables of masks, a word stands before those that it includes. */
const Spelling capture_spellings[] = {
    {"address", CAPTURES_ADDRESS}, {"address_is_null", CAPTURES_ADDRESS_IS_NULL},
    {"provenance", CAPTURES_PROVENANCE}, {"read_provenance", CAPTURES_READ_PROVENANCE},
    {"none", CAPTURES_NONE}, {0}};

const Spelling float_class_spellings[] = {
    {"all", 1023}, {"nan", 3}, {"snan", 1}, {"qnan", 2}, {"inf", 516}, {"ninf", 4}, {"pinf", 512},
    {"zero", 96}, {"nzero", 32}, {"pzero", 64}, {"sub", 144}, {"nsub", 16}, {"psub", 128},
    {"norm", 264}, {"nnorm", 8}, {"pnorm", 256}, {0}};

/* What follows the "0x" of a float that is not written as a double. */
const Spelling float_letter_spellings[] = {
    {"H", TYPE_HALF}, {"R", TYPE_BFLOAT}, {"K", TYPE_X86_FP80}, {"L", TYPE_FP128}, {"M", TYPE_PPC_FP128}, {0}};

const Spelling comdat_spellings[] = {
    {"any", COMDAT_ANY}, {"exactmatch", COMDAT_EXACT_MATCH}, {"largest", COMDAT_LARGEST},
    {"nodeduplicate", COMDAT_NO_DEDUPLICATE}, {"noduplicates", COMDAT_NO_DEDUPLICATE},
    {"samesize", COMDAT_SAME_SIZE}, {0}};

const Spelling convention_spellings[] = {
    {"ccc", 0}, {"fastcc", 8}, {"coldcc", 9}, {"ghccc", 10}, {"anyregcc", 13}, {"preserve_mostcc", 14},
    {"preserve_allcc", 15}, {"swiftcc", 16}, {"cxx_fast_tlscc", 17}, {"tailcc", 18}, {"cfguard_checkcc", 19},
    {"swifttailcc", 20}, {"preserve_nonecc", 21}, {"x86_stdcallcc", 64}, {"x86_fastcallcc", 65},
    {"arm_apcscc", 66}, {"arm_aapcscc", 67}, {"arm_aapcs_vfpcc", 68}, {"msp430_intrcc", 69},
    {"x86_thiscallcc", 70}, {"ptx_kernel", 71}, {"ptx_device", 72}, {"spir_func", 75}, {"spir_kernel", 76},
    {"intel_ocl_bicc", 77}, {"x86_64_sysvcc", 78}, {"win64cc", 79}, {"x86_vectorcallcc", 80}, {"hhvmcc", 81},
    {"hhvm_ccc", 82}, {"x86_intrcc", 83}, {"avr_intrcc", 84}, {"avr_signalcc", 85}, {"amdgpu_vs", 87},
    {"amdgpu_gs", 88}, {"amdgpu_ps", 89}, {"amdgpu_cs", 90}, {"amdgpu_kernel", 91}, {"x86_regcallcc", 92},
    {"amdgpu_hs", 93}, {"amdgpu_ls", 95}, {"amdgpu_es", 96}, {"aarch64_vector_pcs", 97},
    {"aarch64_sve_vector_pcs", 98}, {"amdgpu_gfx", 100}, {"aarch64_sme_preservemost_from_x0", 102},
    {"aarch64_sme_preservemost_from_x2", 103}, {"amdgpu_cs_chain", 104}, {"amdgpu_cs_chain_preserve", 105},
    {"m68k_rtdcc", 106}, {"graalcc", 107}, {"riscv_vector_cc", 110}, {"aarch64_sme_preservemost_from_x1", 111},
    {"riscv_vls_cc(32)", 112}, {"riscv_vls_cc(64)", 113}, {"riscv_vls_cc(128)", 114}, {"riscv_vls_cc(256)", 115},
    {"riscv_vls_cc(512)", 116}, {"riscv_vls_cc(1024)", 117}, {"riscv_vls_cc(2048)", 118},
    {"riscv_vls_cc(4096)", 119}, {"riscv_vls_cc(8192)", 120}, {"riscv_vls_cc(16384)", 121},
    {"riscv_vls_cc(32768)", 122}, {"riscv_vls_cc(65536)", 123}, {"amdgpu_gfx_whole_wave", 124},
    {"cheriot_compartmentcallcc", 125}, {"cheriot_compartmentcalleecc", 126}, {"cheriot_librarycallcc", 127},
    {"webkit_jscc", 12}, {0}};

const Spelling derived_pointer_spellings[] = {
    {"blockaddress", VALUE_BLOCK_ADDRESS}, {"dso_local_equivalent", VALUE_DSO_LOCAL_EQUIVALENT},
    {"no_cfi", VALUE_NO_CFI}, {"ptrauth", VALUE_PTRAUTH}, {0}};

const Spelling dll_storage_spellings[] = {{"dllimport", DLL_IMPORT}, {"dllexport", DLL_EXPORT}, {0}};

const Spelling linkage_spellings[] = {
    {"external", LINKAGE_EXTERNAL}, {"private", LINKAGE_PRIVATE}, {"internal", LINKAGE_INTERNAL},
    {"available_externally", LINKAGE_AVAILABLE_EXTERNALLY}, {"linkonce", LINKAGE_LINKONCE},
    {"linkonce_odr", LINKAGE_LINKONCE_ODR}, {"weak", LINKAGE_WEAK}, {"weak_odr", LINKAGE_WEAK_ODR},
    {"common", LINKAGE_COMMON}, {"appending", LINKAGE_APPENDING}, {"extern_weak", LINKAGE_EXTERN_WEAK}, {0}};

const Spelling memory_kind_spellings[] = {
    {"argmem", MEMORY_ARGUMENTS}, {"inaccessiblemem", MEMORY_INACCESSIBLE}, {"errnomem", MEMORY_ERRNO},
    {"target_mem0", MEMORY_TARGET0}, {"target_mem1", MEMORY_TARGET1}, {0}};

const Spelling plain_type_spellings[] = {
    {"void", TYPE_VOID}, {"label", TYPE_LABEL}, {"double", TYPE_DOUBLE}, {"float", TYPE_FLOAT},
    {"metadata", TYPE_METADATA}, {"token", TYPE_TOKEN}, {"half", TYPE_HALF}, {"bfloat", TYPE_BFLOAT},
    {"x86_fp80", TYPE_X86_FP80}, {"fp128", TYPE_FP128}, {"ppc_fp128", TYPE_PPC_FP128},
    {"x86_amx", TYPE_X86_AMX}, {0}};

const Spelling sanitizer_spellings[] = {
    {"no_sanitize_address", 1}, {"no_sanitize_hwaddress", 2}, {"sanitize_memtag", 4},
    {"sanitize_address_dyninit", 8}, {0}};

const Spelling significance_spellings[] = {
    {"unnamed_addr", ADDRESS_UNNAMED}, {"local_unnamed_addr", ADDRESS_LOCAL_UNNAMED}, {0}};

const Spelling thread_model_spellings[] = {
    {"localdynamic", THREAD_LOCAL_DYNAMIC}, {"initialexec", THREAD_INITIAL_EXEC},
    {"localexec", THREAD_LOCAL_EXEC}, {0}};

const Spelling visibility_spellings[] = {
    {"default", VISIBILITY_DEFAULT}, {"hidden", VISIBILITY_HIDDEN}, {"protected", VISIBILITY_PROTECTED}, {0}};
/* clang-format on */

const Spelling *spelling_find(const Spelling *table, Str word) {
    for (; word.size && table->word; table++) {
        size_t same = 0;
        while (same < word.size && table->word[same] == word.data[same] && word.data[same]) same++;
        if (same == word.size && !table->word[same]) return table;
    }
    return NULL;
}

const char *spelling_of(const Spelling *table, uint32_t number) {
    while (table->word && table->number != number) table++;
    return table->word;
}

enum { N = CHAR_NAME, W = N | CHAR_WORD, H = W | CHAR_HEX, D = H | CHAR_DIGIT, M = CHAR_MARK };

/* clang-format off */
const uint8_t char_classes[256] = {
    [' '] = 0, 0, 0, 0, N, 0, 0, 0, M, M, M, 0, M, N, N, 0, D, D, D, D, D, D, D, D, D, D, M, 0, M, M, M, 0,
    ['@'] = 0, H, H, H, H, H, H, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, M, 0, M, M, W,
    ['`'] = 0, H, H, H, H, H, H, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, M, M, M, 0, 0};
/* clang-format on */
