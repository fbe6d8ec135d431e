add_compile_definitions(LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>" COMMANDS_PAGE="${PROJECT_SOURCE_DIR}/docs/commands.md"
                        PASSES_PAGE="${PROJECT_SOURCE_DIR}/docs/passes.md" CASES_FOLDER="${PROJECT_SOURCE_DIR}/cases"
                        RELEASED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/released")
lockstep_tests(cli lockstep_workflows)
add_dependencies(cli_test_helpers lockstep)
