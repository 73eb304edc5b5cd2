# CMakeLists.txt
cmake_minimum_required(VERSION 3.21)
project(bright C)
find_package(loopc REQUIRED)

loopc_add_library(avx2 OBJECT kernel/bright.jazz
  MARCH x86-64-v3 SYMBOL_PREFIX avx2_ HIDDEN OPTIONS --pointers --validate)
loopc_add_library(plain OBJECT kernel/bright.jazz
  MARCH x86-64 SYMBOL_PREFIX plain_ HIDDEN OPTIONS --pointers --validate)

add_library(bright SHARED dispatch.c)
target_link_libraries(bright PRIVATE avx2 plain)

add_executable(demo demo.c)
target_link_libraries(demo PRIVATE bright)
