foreach(folder base ir smt interpreter semantics passes cli)
  add_subdirectory(${folder})
endforeach()
