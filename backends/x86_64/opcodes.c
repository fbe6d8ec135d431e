#include "backends/x86_64/opcodes.h"

#define AS_ROW(name, spelling, roles, traits) [I_##name] = {spelling, roles, traits},
const MirOpcode generated_opcodes[I_COUNT] = {GENERATED_OPCODES(AS_ROW)};
