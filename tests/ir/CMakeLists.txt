lockstep_tests(ir lockstep_ir)
