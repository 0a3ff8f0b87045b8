#include "tool/nvcc/Installation.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <vector>

// LLVM installs clangd's libraries, but not its headers.
namespace clang::clangd {

int clangdMain(int Count, char *Words[]);

namespace remote {
struct NoIndex {};

/// Stands in for the client of a remote index, which would need gRPC.
std::unique_ptr<NoIndex> getClient(llvm::StringRef Address, llvm::StringRef) {
  llvm::errs() << "streamtidy-clangd cannot use the remote index at " << Address << '\n';
  return nullptr;
}
} // namespace remote

} // namespace clang::clangd

int main(int Count, char *Given[]) {
  // clangd would look beside this program. A later flag still wins.
  std::string Resources = "--resource-dir=" + streamtidy::tool::installation().ClangResources;
  std::vector<char *> Words(Given, Given + Count + 1);
  Words.insert(Words.begin() + 1, Resources.data());
  return clang::clangd::clangdMain(Count + 1, Words.data());
}
