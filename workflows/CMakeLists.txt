find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
# The archive if there is one: each shared library adds to the start-up time, which is most of a small check.
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson REQUIRED)

lockstep_library(workflows lockstep_prover lockstep_structure lockstep_replay lockstep_interpreter lockstep_smt
                 lockstep_manager lockstep_ir ${JANSSON_LIBRARY})
target_include_directories(lockstep_workflows SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
