#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace streamtidy {

/// Identifies a declaration across units.
using Key = uint64_t;

/// A position in the user's own bytes, the same from every unit that reaches it.
struct Place {
  std::string File; ///< Absolute, with symlinks resolved.
  unsigned Offset = 0;
  unsigned Line = 0;
  unsigned Column = 0;

  friend auto operator<=>(const Place &, const Place &) = default;
};

} // namespace streamtidy
