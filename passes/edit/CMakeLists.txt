lockstep_library(edit lockstep_ir m)
