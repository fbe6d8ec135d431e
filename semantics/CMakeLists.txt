foreach(folder structure interpreter replay encoder prover)
  add_subdirectory(${folder})
endforeach()
