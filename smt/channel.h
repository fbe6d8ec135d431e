/* smt/channel.h: messages between a process and its child, over a socket. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* A query's number is its budget of work and its text a script. A reply's number is a ReplyKind. */
typedef struct {
    uint64_t number;
    Str text;
} Message;

typedef enum {
    REPLY_UNSATISFIABLE,
    REPLY_SATISFIABLE, /* the text has a line for each of the model's constants: a term's id, a space, a
                          number */
    REPLY_OUT_OF_WORK,
    REPLY_OUT_OF_MEMORY,
    REPLY_FAILURE, /* the text says why */
} ReplyKind;

/* Both fail when the other end is gone or the deadline, by clock_seconds, has passed. Neither raises SIGPIPE.
 */
bool channel_send(int socket, Message message, double deadline);
/* The text is followed by a NUL. */
bool channel_receive(int socket, Arena *arena, Message *message, double deadline);
