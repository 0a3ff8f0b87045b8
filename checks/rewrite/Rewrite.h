#pragma once

#include "checks/rewrite/Edit.h"

#include <cstdint>
#include <vector>

namespace streamtidy {

enum class Verdict : uint8_t { Safe, Unsafe, Withheld };

/// The edits for one place, or the reason why there are none.
struct Rewrite {
  Verdict Standing = Verdict::Safe;
  /// Why it is unsafe or withheld.
  std::string Reason;
  std::string Title;
  std::vector<Edit> Edits;
  /// Those in a macro's body, which change its every use.
  std::vector<Edit> MacroEdits;
  std::vector<Edit> Includes;

  static Rewrite withheld(std::string Reason) { return {Verdict::Withheld, std::move(Reason)}; }
};

} // namespace streamtidy
