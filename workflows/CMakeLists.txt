find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_path(PCRE2_INCLUDE_DIR pcre2.h REQUIRED)
lockstep_library(workflows lockstep_lowering lockstep_backends lockstep_prover lockstep_structure lockstep_replay lockstep_interpreter lockstep_smt
                 lockstep_manager lockstep_ir)
# A program takes the archive if there is one: each shared library adds to the start-up time, which is most of a small check.
foreach(name jansson pcre2-8)
  find_library(${name}_FOR_PROGRAMS NAMES lib${name}.a ${name} REQUIRED)
  find_library(${name}_FOR_LIBRARIES ${name} REQUIRED)
  target_link_libraries(lockstep_workflows PUBLIC
                        $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,${${name}_FOR_LIBRARIES},${${name}_FOR_PROGRAMS}>)
endforeach()
target_include_directories(lockstep_workflows SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR} ${PCRE2_INCLUDE_DIR})
target_compile_definitions(lockstep_workflows PUBLIC PCRE2_CODE_UNIT_WIDTH=8)
