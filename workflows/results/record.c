/* record = VERSION size field* checksum
 * field  = tag number | tag size bytes NUL
 * A tag is a row of `fields`, and a field that is zero or NULL is left out. Numbers and sizes take seven bits
 * to a byte, the lowest first. The checksum is four bytes of the fields' XXH3. */
#include "workflows/results/record.h"

#include "base/map.h"

enum { VERSION = 1, CHECKSUM_BYTES = 4, LONGEST_NUMBER = 10, MORE_FOLLOWS = 0x80 };
#define NANOSECONDS 1e9

typedef enum { AS_SWITCH, AS_U32, AS_U64, AS_SECONDS, AS_TEXT } Storage;

typedef struct {
    size_t offset;
    Storage storage;
    uint32_t limit; /* of an enum, or 0 */
} Field;

#define AT(member, how) .offset = offsetof(Record, member), .storage = how

/* Any change to the rows needs a new VERSION. */
static const Field fields[] = {
    {AT(kind, AS_U32), RECORD_KIND_COUNT},
    {AT(outcome, AS_U32), OUTCOME_INVALID + 1},
    {AT(test_outcome, AS_U32), TEST_OUTCOME_COUNT},
    {AT(is_our_fault, AS_SWITCH)},
    {AT(has_lost_a_file, AS_SWITCH)},
    {AT(is_undone, AS_SWITCH)},
    {AT(is_reversed, AS_SWITCH)},
    {AT(is_cached, AS_SWITCH)},
    {AT(is_of_unit, AS_SWITCH)},
    {AT(file, AS_TEXT)},
    {AT(label, AS_TEXT)},
    {AT(pass, AS_TEXT)},
    {AT(step, AS_U32)},
    {AT(shown, AS_TEXT)},
    {AT(target_shown, AS_TEXT)},
    {AT(name, AS_TEXT)},
    {AT(target_name, AS_TEXT)},
    {AT(detail, AS_TEXT)},
    {AT(body, AS_TEXT)},
    {AT(json, AS_TEXT)},
    {AT(fault, AS_TEXT)},
    {AT(need, AS_TEXT)},
    {AT(known, AS_TEXT)},
    {AT(known_description, AS_TEXT)},
    {AT(reproducer, AS_TEXT)},
    {AT(source_file, AS_TEXT)},
    {AT(source_line, AS_U32)},
    {AT(source_column, AS_U32)},
    {AT(file_line, AS_U32)},
    {AT(fingerprint, AS_U64)},
    {AT(diff, AS_TEXT)},
    {AT(seconds, AS_SECONDS)},
    {AT(stats.decided_by, AS_U32), RUNG_COUNT},
    {AT(stats.terms, AS_U32)},
    {AT(stats.samples, AS_U32)},
    {AT(stats.bdd_queries, AS_U32)},
    {AT(stats.sat_queries, AS_U32)},
    {AT(stats.z3_queries, AS_U32)},
    {AT(stats.z3_seconds, AS_SECONDS)},
};

static void add_number(Text *out, uint64_t number) {
    char bytes[LONGEST_NUMBER];
    size_t size = 0;
    for (; number >= MORE_FOLLOWS; number >>= 7) bytes[size++] = (char)(number | MORE_FOLLOWS);
    bytes[size++] = (char)number;
    text_add(out, (Str){bytes, size});
}

static bool take_number(Str *bytes, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < bytes->size && i < LONGEST_NUMBER; i++) {
        *number |= (uint64_t)(bytes->data[i] & (MORE_FOLLOWS - 1)) << 7 * i;
        if (bytes->data[i] & MORE_FOLLOWS) continue;
        *bytes = str_after(*bytes, i + 1);
        return true;
    }
    return false;
}

static void add_field(Text *out, uint32_t tag, const void *at) {
    uint64_t number = 0;
    Str text = {0};
    switch (fields[tag].storage) {
    case AS_SWITCH: number = *(const bool *)at; break;
    case AS_U32: number = *(const uint32_t *)at; break;
    case AS_U64: number = *(const uint64_t *)at; break;
    case AS_SECONDS: number = (uint64_t)(*(const double *)at * NANOSECONDS); break;
    case AS_TEXT: text = *(const char *const *)at ? str_of(*(const char *const *)at) : text; break;
    }
    if (!number && !text.data) return;
    add_number(out, tag);
    add_number(out, text.data ? text.size : number);
    if (!text.data) return;
    text_add(out, text);
    text_add_char(out, '\0');
}

static bool take_field(Str *bytes, Record *record) {
    uint64_t tag, number;
    if (!take_number(bytes, &tag) || tag >= COUNT_OF(fields) || !take_number(bytes, &number)) return false;
    const Field *field = &fields[tag];
    if (field->limit && number >= field->limit) return false;
    Str text = {bytes->data, number};
    if (field->storage == AS_TEXT) {
        if (number >= bytes->size || bytes->data[number]) return false;
        *bytes = str_after(*bytes, number + 1);
    }
    void *at = (char *)record + field->offset;
    switch (field->storage) {
    case AS_SWITCH: *(bool *)at = number; break;
    case AS_U32: *(uint32_t *)at = (uint32_t)number; break;
    case AS_U64: *(uint64_t *)at = number; break;
    case AS_SECONDS: *(double *)at = (double)number / NANOSECONDS; break;
    case AS_TEXT: *(const char **)at = text.data; break;
    }
    return true;
}

static void find_checksum(Str content, char *checksum) {
    uint64_t hash = hash_bytes(content.data, content.size);
    for (int i = 0; i < CHECKSUM_BYTES; i++) checksum[i] = (char)(hash >> 8 * i);
}

void record_encode(Text *out, const Record *record) {
    Arena scratch = {0};
    Text content = {.arena = &scratch};
    for (uint32_t tag = 0; tag < COUNT_OF(fields); tag++)
        add_field(&content, tag, (const char *)record + fields[tag].offset);
    char checksum[CHECKSUM_BYTES];
    find_checksum(text_str(&content), checksum);
    add_number(out, VERSION);
    add_number(out, content.size);
    text_add(out, text_str(&content));
    text_add(out, (Str){checksum, sizeof checksum});
    arena_free(&scratch);
}

static bool is_complete(const Record *record) {
    if (!record->file) return false;
    if (record->kind == RECORD_TEST) return true;
    return record->shown && record->shown[0] && (!record->target_shown || record->target_shown[0]) &&
           (record->outcome == OUTCOME_VALID || record->detail) &&
           (record->outcome != OUTCOME_INVALID || (record->fault && record->need)) &&
           (!record->known || record->known_description);
}

bool record_decode(Str *bytes, Record *record) {
    *record = (Record){0};
    uint64_t version, size;
    if (!take_number(bytes, &version) || version != VERSION || !take_number(bytes, &size) ||
        size > bytes->size || bytes->size - size < CHECKSUM_BYTES)
        return false;
    Str content = {bytes->data, size};
    char checksum[CHECKSUM_BYTES];
    find_checksum(content, checksum);
    if (memcmp(checksum, content.data + size, sizeof checksum) != 0) return false;
    *bytes = str_after(*bytes, size + sizeof checksum);
    while (content.size)
        if (!take_field(&content, record)) return false;
    return is_complete(record);
}

Record record_copy(Arena *arena, const Record *record) {
    Record copy = *record;
    for (const Field *field = fields; field < fields + COUNT_OF(fields); field++) {
        void *at = (char *)&copy + field->offset;
        if (field->storage == AS_TEXT && *(const char **)at)
            *(const char **)at = str_copy(arena, str_of(*(const char **)at)).data;
    }
    return copy;
}

bool records_are_sound(Str bytes) {
    for (Record record; bytes.size;)
        if (!record_decode(&bytes, &record)) return false;
    return true;
}

const char *record_name(const Record *record) { return record->name ? record->name : record->shown + 1; }

Str record_function_key(Arena *arena, const Record *record) {
    return str_of(arena_printf(arena, "%s\n%s\n%s", record->is_of_unit ? record->file : "",
                               record->label ? record->label : "", record->shown));
}

const char *record_standing(const Record *record) {
    static const char *const excuses[EXCUSE_COUNT] = {
        [EXCUSE_NONE] = "", [EXCUSE_KNOWN_KIND] = "of a known kind", [EXCUSE_BASELINE] = "in the baseline"};
    return record->is_undone ? "undone" : excuses[record->excuse];
}

Urgency record_urgency(const Record *record) {
    if (record->outcome == OUTCOME_INVALID) return record->fails ? URGENCY_MISCOMPILE : URGENCY_EXCUSED;
    if (record->fails) return URGENCY_FAILURE;
    return record_is_unproved(record) ? URGENCY_UNPROVED : URGENCY_NONE;
}
