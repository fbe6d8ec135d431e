find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
lockstep_library(base)
target_include_directories(lockstep_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
