lockstep_tests(interpreter lockstep_replay ir_test_helpers ${CMAKE_DL_LIBS})
