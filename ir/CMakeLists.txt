lockstep_library(ir lockstep_base)
