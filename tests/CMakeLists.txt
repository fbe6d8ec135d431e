foreach(folder base ir smt interpreter semantics x86_64 assembly flat lowering passes backends cli)
  add_subdirectory(${folder})
endforeach()
