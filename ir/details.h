/* ir/details.h: the parts of a module that no semantics reads: what a linker or a debugger needs, and the
 * tables by which more is made. */
#pragma once

#include "ir/ir.h"
#include "ir/symbols.h"
#include "ir/type_table.h"

typedef enum {
    COMDAT_UNDEFINED, /* only while a module is parsed */
    COMDAT_ANY,
    COMDAT_EXACT_MATCH,
    COMDAT_LARGEST,
    COMDAT_NO_DEDUPLICATE,
    COMDAT_SAME_SIZE
} ComdatSelection;

typedef struct {
    Str name;
    Location where;
    ComdatSelection selection;
} Comdat;

typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;
typedef enum { DLL_NONE, DLL_IMPORT, DLL_EXPORT } DllStorage;
typedef enum {
    THREAD_GENERAL_DYNAMIC,
    THREAD_LOCAL_DYNAMIC,
    THREAD_INITIAL_EXEC,
    THREAD_LOCAL_EXEC
} ThreadModel;

typedef struct LinkDetails {
    bool is_dso_local;
    Visibility visibility;
    DllStorage dll_storage;
    ThreadModel thread_model;
    uint32_t sanitizers; /* a mask of sanitizer_spellings */
    Str partition, code_model;
    const Comdat *comdat;
} LinkDetails;

typedef struct DebugRecord {
    Str kind; /* such as dbg_value */
    VEC(Metadata *) operands;
    struct DebugRecord *next;
} DebugRecord;

typedef struct {
    Str name;
    VEC(Metadata *) nodes;
} NamedMetadata;

typedef struct ModuleDetails {
    Arena *arena; /* where additions go */
    TypeTable types;
    Symbols globals;
    Str source_filename;
    bool has_semantic_interposition; /* the loader may replace any global that is not dso_local */
    VEC(Str) assembly, summary_entries;
    VEC(const Type *) identified_structs;
    VEC(Comdat *) comdats;
    VEC(NamedMetadata) named_metadata;
    VEC(Metadata *) numbered_metadata;
} ModuleDetails;

static inline TypeTable *module_types(const Module *module) { return &module->details->types; }
