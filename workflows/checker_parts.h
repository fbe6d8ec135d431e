/* workflows/checker_parts.h: what the checker's own files share. */
#pragma once

#include "workflows/checker.h"

/* What the outputs will need of each verdict. */
RecordParts checker_wanted_parts(const Checker *checker);
/* Settles the record's excuse, counts it, and prints, keeps or relays it. */
void checker_take(Checker *checker, Arena *scratch, Record *record);
/* Whether checker_finish will need the records. */
bool checker_keeps_records(const CheckSettings *settings);
/* False after an error, if checker_finish could not write what it is to. */
bool checker_can_write(Arena *arena, const CheckSettings *settings, Diag *diag);
