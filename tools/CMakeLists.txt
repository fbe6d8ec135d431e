# The mutation campaign. It is no part of an installation, and the tests use its mutants too.
file(GLOB sources CONFIGURE_DEPENDS mutate/*.c)
list(FILTER sources EXCLUDE REGEX "/main.c$")
add_library(lockstep_mutate STATIC ${sources})
target_link_libraries(lockstep_mutate PUBLIC lockstep_workflows)
add_executable(lockstep-mutate mutate/main.c)
target_link_libraries(lockstep-mutate PRIVATE lockstep_mutate)
set_target_properties(lockstep-mutate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
