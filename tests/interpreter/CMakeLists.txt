lockstep_tests(interpreter lockstep_replay ir_test_helpers m ${CMAKE_DL_LIBS})
