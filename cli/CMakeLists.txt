file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(lockstep ${sources})
# Whole, so that a name which two folders define is an error, and never a silent choice.
get_property(libraries GLOBAL PROPERTY LOCKSTEP_LIBRARIES)
target_link_libraries(lockstep PRIVATE -Wl,--whole-archive ${libraries} -Wl,--no-whole-archive)
# The cache tells builds apart by it.
target_link_options(lockstep PRIVATE -Wl,--build-id)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
