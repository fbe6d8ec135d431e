foreach(folder base ir smt interpreter semantics x86_64 assembly passes cli)
  add_subdirectory(${folder})
endforeach()
