foreach(folder structure pace interpreter replay encoder prover flat)
  add_subdirectory(${folder})
endforeach()
