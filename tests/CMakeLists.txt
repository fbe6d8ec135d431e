foreach(folder base ir smt interpreter semantics x86_64 amdgpu assembly flat lowering passes backends kernels cli)
  add_subdirectory(${folder})
endforeach()
