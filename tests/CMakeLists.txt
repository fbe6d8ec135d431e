foreach(folder base ir smt interpreter semantics x86_64 amdgpu assembly flat lowering passes backends kernels cli api fuzz tools)
  add_subdirectory(${folder})
endforeach()
