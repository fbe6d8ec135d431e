foreach(folder base ir smt interpreter semantics assembly passes cli)
  add_subdirectory(${folder})
endforeach()
