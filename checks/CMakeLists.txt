file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(streamtidy-checks OBJECT ${sources})
set_target_properties(streamtidy-checks PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(streamtidy-checks PUBLIC streamtidy-clang)
target_precompile_headers(streamtidy-checks PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/AST/Attr.h> <clang/Basic/SourceManager.h> <clang/Lex/Lexer.h> <llvm/Support/FormatVariadic.h>
  <map> <set>)

# clang-tidy's own symbols come from the program that loads the plugin.
add_library(streamtidy-plugin MODULE)
set_target_properties(streamtidy-plugin PROPERTIES OUTPUT_NAME streamtidy)
target_link_libraries(streamtidy-plugin PRIVATE streamtidy-checks)
