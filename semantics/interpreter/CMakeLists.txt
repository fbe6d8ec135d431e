lockstep_library(interpreter lockstep_structure ${CMAKE_DL_LIBS})
