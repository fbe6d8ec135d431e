cmake_minimum_required(VERSION 3.20)
project(check_pair LANGUAGES C)

if(NOT TARGET lockstep::lockstep)
  find_package(lockstep REQUIRED)
endif()
add_executable(check_pair check_pair.c)
target_link_libraries(check_pair PRIVATE lockstep::lockstep)
