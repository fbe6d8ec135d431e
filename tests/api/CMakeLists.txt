add_compile_definitions(PROJECT_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                        SANITIZER_FLAGS="$<$<BOOL:${LOCKSTEP_SANITIZE}>:-fsanitize=address,undefined>"
                        COMPILER="${CMAKE_C_COMPILER}")
lockstep_tests(api lockstep::lockstep cli_test_helpers)
