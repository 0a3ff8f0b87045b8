include(${CMAKE_CURRENT_LIST_DIR}/streamtidy-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Streamtidy.cmake)
