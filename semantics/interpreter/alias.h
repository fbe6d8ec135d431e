/* semantics/interpreter/alias.h: what !tbaa and alias scopes say of two accesses. */
#pragma once

#include "ir/ir.h"

/* False for NULL, and for the tags that have sizes. */
bool tbaa_is_understood(const Metadata *tag);
/* These two take tags that are understood. */
bool tbaa_is_constant(const Metadata *tag);
bool tbaa_may_alias(const Metadata *a, const Metadata *b);
/* A scope by which an access in `scopes` does not alias one with the list `noalias`, or NULL. Either list may
 * be NULL. */
const Metadata *separating_scope(const Metadata *scopes, const Metadata *noalias);
/* 0 unless the field is an integer. */
uint64_t metadata_number(const Metadata *node, uint32_t index);
/* Nodes are not made unique, so this compares what they say. */
bool metadata_is_same(const Metadata *a, const Metadata *b);
