foreach(folder base ir smt interpreter semantics x86_64 assembly flat lowering passes backends kernels cli)
  add_subdirectory(${folder})
endforeach()
