lockstep_tests(interpreter lockstep_replay ${CMAKE_DL_LIBS})
