lockstep_tests(smt lockstep_smt m)
