lockstep_tests(assembly lockstep_x86_64 ir_test_helpers ${CMAKE_DL_LIBS})
