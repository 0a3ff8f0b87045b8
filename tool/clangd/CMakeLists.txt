add_executable(streamtidy-clangd Commands.cpp Hooks.cpp Main.cpp Plugin.cpp)
target_precompile_headers(streamtidy-clangd REUSE_FROM streamtidy-engine)

# By file: the imported targets would bring gRPC, and static copies of what is in clang-cpp.
get_target_property(daemon_needs clangDaemon INTERFACE_LINK_LIBRARIES)
string(REGEX MATCHALL "clangTidy[A-Za-z]*" archives "${daemon_needs}")
list(PREPEND archives clangdMain clangDaemon clangdSupport clangIncludeCleaner clangQuery)
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")
target_link_libraries(streamtidy-clangd PRIVATE streamtidy-checks streamtidy-engine
  -Wl,--whole-archive $<TARGET_FILE:clangDaemonTweaks> -Wl,--no-whole-archive
  -Wl,--start-group ${archives} -Wl,--end-group streamtidy-clang)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.cpp)
file(READ Hooks.cpp hooks)
string(REGEX REPLACE "\"\n *\"" "" hooks "${hooks}")
string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" symbols "${hooks}")
list(TRANSFORM symbols PREPEND LINKER:--wrap=)
target_link_options(streamtidy-clangd PRIVATE ${symbols})
