#pragma once

#include "tool/migrate/Graph.h"

namespace streamtidy::tool {

/// `Text` with each hole filled.
std::string filled(llvm::StringRef Text, llvm::StringRef Filling);

/// How the project writes a stream parameter: as most of those that it has are written.
class Idiom {
public:
  explicit Idiom(const Graph &Calls);

  /// The project's name and type, or the nearest that fit this family.
  StreamStyle styleFor(const Family &Functions) const;
  /// `Wanted`, or a variation that no member of the family uses.
  std::string freeName(const Family &Functions, llvm::StringRef Wanted) const;

private:
  const Graph &Calls;
  StreamStyle Usual;
};

} // namespace streamtidy::tool
