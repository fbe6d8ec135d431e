lockstep_tests(x86_64 lockstep_x86_64 ${CMAKE_DL_LIBS})
