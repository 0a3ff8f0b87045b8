# streamtidy_add_targets([NAME name] [PATHS path...] [CHECKS globs] [BASELINE file])
#
# Adds the targets NAME-check and NAME-fix, and with BASELINE, NAME-baseline to write that file.
# NAME defaults to streamtidy, and PATHS to the calling folder, from which relative paths start.
include_guard(GLOBAL)

function(streamtidy_add_targets)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;CHECKS;BASELINE" "PATHS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "streamtidy_add_targets: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "streamtidy_add_targets: no value after ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    message(FATAL_ERROR "streamtidy_add_targets needs compile_commands.json: "
      "set CMAKE_EXPORT_COMPILE_COMMANDS to ON before the first target")
  endif()

  if(TARGET streamtidy::streamtidy)
    set(program "$<TARGET_FILE:streamtidy::streamtidy>")
  else()
    find_program(STREAMTIDY_PROGRAM streamtidy REQUIRED)
    set(program "${STREAMTIDY_PROGRAM}")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME streamtidy)
  endif()
  if(NOT DEFINED arg_PATHS)
    set(arg_PATHS .)
  endif()

  set(common -p "${CMAKE_BINARY_DIR}")
  foreach(path IN LISTS arg_PATHS)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND common "${path}")
  endforeach()
  if(DEFINED arg_CHECKS)
    list(APPEND common "--checks=${arg_CHECKS}")
  endif()
  set(how WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)

  set(known "")
  if(DEFINED arg_BASELINE)
    set(known "--baseline=${arg_BASELINE}")
    add_custom_target(${arg_NAME}-baseline
      COMMAND "${program}" check ${common} "--write-baseline=${arg_BASELINE}" ${how})
  endif()
  add_custom_target(${arg_NAME}-check COMMAND "${program}" check ${common} ${known} ${how})
  add_custom_target(${arg_NAME}-fix COMMAND "${program}" fix ${common} ${how})
endfunction()
