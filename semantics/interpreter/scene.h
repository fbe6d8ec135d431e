/* semantics/interpreter/scene.h: what a happening let its callee reach and see. It lives with the results, as
 * the target's run reads the source's. */
#pragma once

#include "semantics/interpreter/machine.h"

/* The `argument` of a pointer that a callee finds by itself. */
#define BY_ITSELF UINT32_MAX

/* A pointer that the callee has. */
typedef struct {
    Lane pointer;
    uint64_t offset; /* of the pointer in its object */
    uint32_t argument, lane;
    Access access;
    bool may_free;
    bool may_store, may_return; /* the pointer itself */
} Route;

typedef VEC(Route) Routes;

typedef struct {
    uint64_t offset;
    Byte byte;
    Note note;
    const PoisonOrigin *origin;
} SeenByte;

typedef VEC(SeenByte) SeenBytes;

/* An object that the callee may read. A byte that it may not is seen as poison. */
typedef struct {
    ObjectId object;
    Pointee pointee;
    Fill fill;
    bool is_shielded;     /* it has no pointer to it that is based on a noalias argument */
    bool hides_unwritten; /* from all its pointers */
    Stretches hidden;     /* by `initializes` */
    SeenBytes written;    /* in order of offset */
} SeenObject;

typedef struct {
    Note *notes; /* for each lane */
    bool is_by_value;
    SeenBytes copy; /* all the bytes of a byval argument */
    /* A pointer that is not captured, to what the callee cannot reach in another way. */
    bool is_movable;
} Passed;

typedef struct Scene {
    Contract contract; /* empty unless it is a call */
    Lane address;      /* of an indirect callee */
    Passed *passed;
    Access other, inaccessible;
    bool is_optional; /* an atomic access that no other thread can see */
    Routes routes;
    VEC(SeenObject) view;
    /* How the deed was carried out. */
    Routes write_routes, free_routes, result_routes;
    ObjectId gift; /* the object that a noalias result made */
    VEC(ObjectId) escaped;
    Epochs epochs; /* those that a closed call saw, or that an event left */
} Scene;

static inline bool scene_is_of_call(const Scene *scene) { return scene->contract.call != NULL; }
