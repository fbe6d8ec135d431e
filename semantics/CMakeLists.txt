foreach(folder structure pace interpreter replay encoder prover assembly flat)
  add_subdirectory(${folder})
endforeach()
