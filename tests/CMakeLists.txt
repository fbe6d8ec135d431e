foreach(folder base ir smt interpreter semantics cli)
  add_subdirectory(${folder})
endforeach()
