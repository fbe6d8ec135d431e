# Shared, so that only the names of lockstep.h meet those of the program that links it.
add_library(lockstep_api SHARED lockstep.c)
add_library(lockstep::lockstep ALIAS lockstep_api)
target_link_libraries(lockstep_api PRIVATE lockstep_workflows)
target_include_directories(lockstep_api INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(lockstep_api PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(lockstep_api PROPERTIES OUTPUT_NAME lockstep EXPORT_NAME lockstep VERSION ${PROJECT_VERSION}
                                              SOVERSION 0 PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/lockstep.h)

if(LOCKSTEP_TESTS)
  add_subdirectory(example)
endif()
