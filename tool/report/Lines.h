#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace streamtidy::tool {

using TextOfFile = llvm::function_ref<llvm::StringRef(llvm::StringRef File)>;

/// The lines of a file, numbered from 1 as Clang does. A byte order mark is part of none.
class LineTable {
public:
  explicit LineTable(llvm::StringRef Text);

  llvm::StringRef text() const { return Text; }
  unsigned size() const { return Starts.size(); }
  unsigned lineAt(size_t Offset) const;
  size_t start(unsigned Line) const { return Starts[Line - 1]; }
  /// Without its line end.
  llvm::StringRef operator[](unsigned Line) const { return Lines[Line - 1]; }
  size_t end(unsigned Line) const { return start(Line) + (*this)[Line].size(); }

  /// In code points, from 1.
  unsigned columnAt(size_t Offset) const;

  /// What identifies a line wherever it moves: its first words, without any `//` comment.
  /// Baselines store it, so it must stay as it is.
  std::string code(unsigned Line) const;

private:
  llvm::StringRef Text;
  std::vector<size_t> Starts;
  std::vector<llvm::StringRef> Lines;
};

/// Makes the table of each file once.
class LineTables {
public:
  explicit LineTables(TextOfFile TextOf) : TextOf(TextOf) {}

  const LineTable &operator[](llvm::StringRef File);

private:
  TextOfFile TextOf;
  llvm::StringMap<LineTable> Tables;
};

/// Without white space, which a formatter may change.
std::string squeezed(llvm::StringRef Code);

} // namespace streamtidy::tool
