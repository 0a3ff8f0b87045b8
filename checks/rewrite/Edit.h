#pragma once

#include <compare>
#include <string>

namespace streamtidy {

/// Replaces `Length` bytes at `Offset`. `Text` already has the file's line ends.
struct Edit {
  std::string File; ///< Absolute, with symlinks resolved.
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  friend auto operator<=>(const Edit &, const Edit &) = default;
};

} // namespace streamtidy
