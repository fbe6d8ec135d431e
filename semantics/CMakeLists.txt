foreach(folder structure pace interpreter replay encoder prover)
  add_subdirectory(${folder})
endforeach()
