foreach(folder structure pace interpreter replay encoder prover assembly x86_64 flat)
  add_subdirectory(${folder})
endforeach()
