foreach(folder edit analysis combine transform manager)
  add_subdirectory(${folder})
endforeach()
