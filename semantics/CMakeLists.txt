foreach(folder structure pace interpreter replay encoder prover assembly x86_64 amdgpu flat lowering)
  add_subdirectory(${folder})
endforeach()
