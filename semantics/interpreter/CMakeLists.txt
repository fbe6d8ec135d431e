lockstep_library(interpreter lockstep_ir ${CMAKE_DL_LIBS})
