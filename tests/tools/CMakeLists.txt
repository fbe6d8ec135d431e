add_compile_definitions(PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>"
                        MUTATE_PROGRAM="$<TARGET_FILE:lockstep-mutate>")
lockstep_tests(tools lockstep_mutate cli_test_helpers ir_test_helpers)
add_dependencies(tools_tests lockstep-mutate)
