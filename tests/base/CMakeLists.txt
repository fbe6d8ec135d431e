lockstep_tests(base lockstep_base)
