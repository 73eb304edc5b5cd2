# What `find_package(loopc)` reads. docs/shipping.md describes it.
#
#   loopc_add_library(<name> [STATIC | SHARED | OBJECT] [SOURCES] <file.jazz>...
#                     [MARCH <level>] [SYMBOL_PREFIX <text>] [HIDDEN]
#                     [DEFINITIONS <name=value>...] [INCLUDES <name=directory>...] [OPTIONS <option>...])

# Makefiles take a DEPFILE whose name depends on the configuration from this version on.
cmake_policy(VERSION 3.21)
enable_language(ASM)

get_filename_component(LOOPC_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/loopc" ABSOLUTE)
set(LOOPC_EXECUTABLE "${LOOPC_EXECUTABLE}" CACHE INTERNAL "The loopc that this file came with")

function(loopc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "STATIC;SHARED;OBJECT;HIDDEN" "MARCH;SYMBOL_PREFIX" "SOURCES;DEFINITIONS;INCLUDES;OPTIONS")
  set(sources ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  if(NOT sources OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "loopc_add_library(${name}) needs a source file, and a value after each keyword")
  endif()

  set(kind "")
  foreach(each STATIC SHARED OBJECT)
    if(arg_${each})
      list(APPEND kind ${each})
    endif()
  endforeach()

  set(options "$<$<CONFIG:Debug,RelWithDebInfo>:-g>")
  if(DEFINED arg_MARCH)
    list(APPEND options "-march=${arg_MARCH}")
  endif()
  if(DEFINED arg_SYMBOL_PREFIX)
    list(APPEND options "--symbol-prefix=${arg_SYMBOL_PREFIX}")
  endif()
  if(arg_HIDDEN)
    list(APPEND options -fvisibility=hidden)
  endif()
  list(TRANSFORM arg_DEFINITIONS PREPEND "-D")
  list(TRANSFORM arg_INCLUDES PREPEND "-I=")
  list(APPEND options ${arg_DEFINITIONS} ${arg_INCLUDES} ${arg_OPTIONS})

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${name}.loopc/for$<CONFIG>")
  # A new release of the compiler makes all its output stale.
  get_filename_component(bin "${LOOPC_EXECUTABLE}" DIRECTORY)
  file(GLOB compiler "${bin}/../lib/loopc.jar")

  set(outputs "")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WLE)
    set(output "${directory}/${arg_SYMBOL_PREFIX}${stem}")
    if("${output}.s" IN_LIST outputs)
      message(FATAL_ERROR "loopc_add_library(${name}) has two source files named ${stem}")
    endif()
    add_custom_command(
      OUTPUT "${output}.s" "${output}.h"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}"
      COMMAND "${LOOPC_EXECUTABLE}" "${options}" "${source}" --emit=header -o "${output}.h"
      COMMAND "${LOOPC_EXECUTABLE}" "${options}" "${source}" -o "${output}.s" -MF "${output}.d"
      DEPENDS "${source}" ${compiler}
      DEPFILE "${output}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling ${stem} for ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs "${output}.s" "${output}.h")
  endforeach()

  add_library(${name} ${kind} ${outputs})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${directory}>")
endfunction()
