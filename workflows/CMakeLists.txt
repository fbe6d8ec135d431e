find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
# The archive if there is one: each shared library adds to the start-up time, which is most of a small check.
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson REQUIRED)
find_path(PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
find_library(PCRE2_LIBRARY NAMES libpcre2-8.a pcre2-8 REQUIRED)

lockstep_library(workflows lockstep_lowering lockstep_backends lockstep_prover lockstep_structure lockstep_replay lockstep_interpreter lockstep_smt
                 lockstep_manager lockstep_ir ${JANSSON_LIBRARY} ${PCRE2_LIBRARY})
target_include_directories(lockstep_workflows SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR} ${PCRE2_INCLUDE_DIR})
target_compile_definitions(lockstep_workflows PUBLIC PCRE2_CODE_UNIT_WIDTH=8)
