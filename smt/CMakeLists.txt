find_path(Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
get_filename_component(z3_library_path ${Z3_LIBRARY} REALPATH)

# Z3 is not linked: loading it takes longer than most checks do. The solver's process opens it when needed.
lockstep_library(smt lockstep_base ${CMAKE_DL_LIBS})
target_include_directories(lockstep_smt SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_compile_definitions(lockstep_smt PRIVATE Z3_LIBRARY_PATH="${z3_library_path}")
if(LOCKSTEP_SANITIZE)
  # ASan looks for the C++ runtime once, at start-up, and without it aborts when Z3 throws.
  target_link_libraries(lockstep_smt PUBLIC -Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state)
endif()
