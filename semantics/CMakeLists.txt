foreach(folder interpreter replay encoder prover)
  add_subdirectory(${folder})
endforeach()
