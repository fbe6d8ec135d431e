/* semantics/lowering/trial_confirm.c: has the interpreter run the source on a trial's input. */
#include "semantics/lowering/trial_record.h"

enum { INTERPRETER_STEPS_IN_A_STEP = 64, SPARE_STEPS = 1 << 20 };

typedef struct {
    Trial *trial;
    Arena *arena;
    uint32_t mark_count; /* of those that the scenario covers */
    bool is_cut;         /* the last of them is a call that never returns */
    Scenario scenario;
    ObjectId *objects; /* by root, for globals and locals; the extents come first */
    const Happening **calls;
    Run run;
} Hearing;

/* NO_OBJECT if there is none. */
static ObjectId object_holding_byte(const Hearing *h, uint64_t address) {
    const Trial *trial = h->trial;
    const TrialExtent *extent = trial_extent_after(trial, address);
    if (extent && extent->start <= address) return (ObjectId)(extent - trial->extents.items) + 1;
    for (uint32_t i = trial->extents.count; i < h->scenario.objects.count; i++)
        if (address - h->scenario.objects.items[i].address < h->scenario.objects.items[i].size) return i + 1;
    return NO_OBJECT;
}

static ObjectId object_of_root(const Hearing *h, uint32_t id) {
    const TrialRoot *root = id ? trial_root(h->trial, id) : NULL;
    if (!root || root->kind > ORIGIN_GIFT) return h->objects[id];
    return root->start < root->end ? object_holding_byte(h, root->start) : NO_OBJECT;
}

static const Object *object_in(const Hearing *h, ObjectId id) { return &h->scenario.objects.items[id - 1]; }

static bool add_objects(Hearing *h) {
    Trial *trial = h->trial;
    FOR_EACH (extent, &trial->extents) {
        const TrialRoot *root = trial_root(trial, extent->root);
        if (root->kind == ORIGIN_GIFT && extent->root_count > 1) return false;
        VEC_PUSH(
            h->arena, &h->scenario.objects,
            (Object){.address = extent->start, .size = extent->end - extent->start, .makers = {root->value}});
    }
    h->objects = NEW_ARRAY(h->arena, ObjectId, trial->roots.count + 1);
    for (uint32_t id = 1; id <= trial->roots.count; id++) {
        const TrialRoot *root = trial_root(trial, id);
        Object object = {.address = root->start, .size = root->end - root->start};
        if (root->kind == ORIGIN_LOCAL)
            object.makers[0] = root->value;
        else if (root->kind == ORIGIN_GLOBAL && object.size)
            object.global = root->value->name;
        else
            continue;
        VEC_PUSH(h->arena, &h->scenario.objects, object);
        h->objects[id] = h->scenario.objects.count;
    }
    return true;
}

static Datum datum_of_expected(const Hearing *h, ExpectedValue value) {
    Lane *lanes = NEW_ARRAY(h->arena, Lane, value.count);
    for (uint32_t i = 0; i < value.count; i++)
        lanes[i] = (Lane){.state = value.lanes[i].is_known ? LANE_DEFINED : LANE_POISON,
                          .object = object_of_root(h, value.lanes[i].root),
                          .bits = value.lanes[i].bits};
    return (Datum){lanes, value.count};
}

static bool never_returns(const Hearing *h, uint32_t mark) {
    return (h->is_cut && mark + 1 == h->mark_count) || h->trial->marks.items[mark].fate == FATE_NEVER_RETURNS;
}

/* The deeds are in the order of the marks. */
static void add_deeds(Hearing *h) {
    for (uint32_t i = 0; i < h->mark_count && h->trial->marks.items[i].kind == MARK_CALL; i++) {
        const TrialMark *mark = &h->trial->marks.items[i];
        Deed deed = {.site = mark->inst,
                     .fate = never_returns(h, i) ? FATE_NEVER_RETURNS : mark->fate,
                     .result = datum_of_expected(h, mark->result),
                     .exception = mark->exception};
        if (mark->thrown) VEC_PUSH(h->arena, &deed.catchers, mark->thrown);
        VEC_PUSH(h->arena, &h->scenario.deeds, deed);
    }
}

/* What a gift holds at first is initial memory, whichever call last changed the rest. */
static bool is_initial(const Hearing *h, ObjectId object, uint32_t epoch) {
    const Trial *trial = h->trial;
    return epoch <= (object <= trial->extents.count
                         ? trial_root(trial, trial->extents.items[object - 1].root)->epoch
                         : 0);
}

static void add_bytes(Hearing *h) {
    IntMap deeds = {0};
    for (uint32_t i = 0; i < h->scenario.deeds.count; i++)
        if (!never_returns(h, i))
            intmap_put_pointer(h->arena, &deeds, h->trial->marks.items[i].epoch, &h->scenario.deeds.items[i]);
    FOR_EACH (item, &h->trial->given) {
        const GivenByte *given = *item;
        ObjectId object = object_holding_byte(h, given->address);
        if (!object) continue;
        PlacedByte byte = {object,
                           given->address - object_in(h, object)->address,
                           {given->value, 0, object_of_root(h, given->root)}};
        Deed *deed = intmap_get_pointer(&deeds, given->epoch);
        if (is_initial(h, object, given->epoch))
            VEC_PUSH(h->arena, &h->scenario.memory, byte);
        else if (deed)
            VEC_PUSH(h->arena, &deed->writes, byte);
    }
}

static bool is_lane(Lane lane, ExpectedLane expected) {
    return lane.state == LANE_DEFINED && bits_equal(lane.bits, expected.bits);
}

static bool agree_where_known(Datum datum, ExpectedValue expected) {
    for (uint32_t i = 0; i < expected.count; i++)
        if (i >= datum.count || (expected.lanes[i].is_known && datum.lanes[i].state == LANE_DEFINED &&
                                 !is_lane(datum.lanes[i], expected.lanes[i])))
            return false;
    return true;
}

/* Whether the callee wrote what both sides were told that it wrote, and nothing that they took to stay. */
static bool wrote_as_wished(const Hearing *h, const TrialMark *mark, const Deed *wish, const Deed *done) {
    IntMap written = {0};
    FOR_EACH (write, &done->writes) {
        bool may_change = mark->changes_memory && object_in(h, write->object)->address < TRIAL_LOCALS;
        FOR_EACH (local, &mark->locals)
            may_change |= local->is_written && h->objects[local->root] == write->object;
        if (write->object > h->scenario.objects.count || !may_change) return false;
        intmap_put(h->arena, &written, object_in(h, write->object)->address + write->offset,
                   write->byte.poison ? UINT16_MAX : write->byte.data + 1U);
    }
    FOR_EACH (write, &wish->writes)
        if (intmap_get(&written, object_in(h, write->object)->address + write->offset) !=
            write->byte.data + 1U)
            return false;
    return true;
}

/* Whether the interpreter made the record's calls, and was answered as the machine was. */
static bool calls_agree(Hearing *h) {
    uint32_t count = 0;
    h->calls = NEW_ARRAY(h->arena, const Happening *, h->mark_count);
    FOR_EACH (happening, &h->run.happenings) {
        if (!happening->inst->call || inst_intrinsic(happening->inst)) continue;
        if (count == h->scenario.deeds.count) return false;
        const TrialMark *mark = &h->trial->marks.items[count];
        const Deed *wish = &h->scenario.deeds.items[count], *done = &happening->deed;
        if (happening->inst != mark->inst || done->fate != wish->fate ||
            !wrote_as_wished(h, mark, wish, done) ||
            (done->fate == FATE_RETURNS && !agree_where_known(done->result, mark->result)))
            return false;
        for (uint32_t i = 0; i < mark->inst->call->argument_count; i++)
            if (!agree_where_known(happening->arguments.items[i], mark->values[i])) return false;
        h->calls[count++] = happening;
    }
    return count == h->scenario.deeds.count;
}

/* The record's run kept all that comes of undef and of freeze apart. Any other choice may matter. */
static bool is_sure(const Hearing *h) {
    static const Ending endings[] = {[MARK_CALL] = END_NEVER,
                                     [MARK_RETURN] = END_RETURN,
                                     [MARK_TRAP] = END_TRAP,
                                     [MARK_UNWIND] = END_UNWIND};
    const Run *run = &h->run;
    if (run->ending != endings[h->trial->marks.items[h->mark_count - 1].kind] || run->cycle || run->doubt ||
        run->estimate || run->licence || run->choices.count == MAX_RECORDED_CHOICES)
        return false;
    FOR_EACH (choice, &run->choices) {
        const Instruction *origin = choice->origin ? as_instruction(choice->origin) : NULL;
        if (choice->kind == CHOICE_FIXED && !(origin && origin->opcode == OP_FREEZE)) return false;
    }
    return true;
}

static bool lane_is_upheld(const Hearing *h, uint32_t index, Ground ground) {
    const TrialMark *mark = &h->trial->marks.items[index];
    ExpectedLane expected = mark->values[ground.argument].lanes[ground.lane];
    if (mark->kind == MARK_UNWIND) return h->run.exception == expected.bits.word;
    if (mark->kind == MARK_CALL)
        return argument_is_sure(h->calls[index], ground.argument, ground.lane) &&
               is_lane(h->calls[index]->arguments.items[ground.argument].lanes[ground.lane], expected);
    const Note *note = &h->run.seen.lane_notes[ground.lane];
    return !note->varies && !note->doubt && !note->is_dangling &&
           is_lane(h->run.seen.result.lanes[ground.lane], expected);
}

static bool byte_is_upheld(const Hearing *h, uint32_t index, Ground ground) {
    const Happening *call = h->calls[index];
    ExpectedByte byte = ground.byte;
    uint8_t data = 0, expected = (uint8_t)byte.value & byte.mask;
    if (ground.kind == RESTS_ON_COPY)
        return shown_by_value(call, ground.argument, byte.address, byte.mask, &data) == SHOWN_WRITTEN &&
               data == expected;
    ObjectId object = object_holding_byte(h, byte.address);
    if (!object) return false;
    uint64_t offset = byte.address - object_in(h, object)->address;
    Shown shown = call ? shown_to_callee(&h->run, call, object, offset, byte.mask, &data)
                       : shown_to_caller(&h->run, object, offset, byte.mask, &data);
    if (shown != SHOWN_INITIAL) return shown == SHOWN_WRITTEN && data == expected;
    bool is_upheld = false;
    FOR_EACH (initial, &h->scenario.memory)
        if (initial->object == object && initial->offset == offset)
            is_upheld = (initial->byte.data & byte.mask) == expected;
    return is_upheld;
}

static bool is_upheld(const Hearing *h, uint32_t mark, Ground ground) {
    switch (ground.kind) {
    case RESTS_ON_NOTHING: return true;
    case RESTS_ON_LANE: return lane_is_upheld(h, mark, ground);
    case RESTS_ON_LOCAL: return callee_may_read(h->calls[mark], h->objects[ground.byte.local]);
    default: return byte_is_upheld(h, mark, ground);
    }
}

static bool hear(Trial *trial, uint32_t mark_count, bool is_cut, uint32_t mark, Ground ground) {
    Arena arena = {0};
    Hearing h = {.trial = trial, .arena = &arena, .mark_count = mark_count, .is_cut = is_cut};
    const Function *function = trial->subject->function;
    bool holds = add_objects(&h);
    if (holds) {
        for (uint32_t i = 0; i < function->arguments.count; i++)
            VEC_PUSH(&arena, &h.scenario.arguments, datum_of_expected(&h, trial->arguments[i]));
        add_deeds(&h);
        add_bytes(&h);
        RunOptions options = {.max_steps = trial->steps * INTERPRETER_STEPS_IN_A_STEP + SPARE_STEPS,
                              .consensus = &(Consensus){.arena = &arena},
                              .is_unknown = trial_call_is_unknown};
        h.run = interpret(&arena, function, &h.scenario, &options);
        trial->subject->meter->steps += h.run.steps;
        holds = is_sure(&h) && calls_agree(&h) && is_upheld(&h, mark, ground);
    }
    arena_free(&arena);
    return holds;
}

/* What is undefined later on excuses nothing if a callee before it never returns. */
bool trial_confirms(Trial *trial, uint32_t mark, Ground ground) {
    if (trial->is_complete && hear(trial, trial->marks.count, false, mark, ground)) return true;
    for (uint32_t i = mark; i < trial->marks.count && trial->marks.items[i].kind == MARK_CALL; i++)
        if (!trial->marks.items[i].is_loose &&
            !trial_call_attr(trial->marks.items[i].inst, OF_CALLEE, ATTR_WILLRETURN))
            return hear(trial, i + 1, true, mark, ground);
    return false;
}
