#pragma once

#include "checks/Check.h"

namespace streamtidy {

/// Finds library handles that are created beside a stream and never bound to it.
class LibraryStreamCheck : public Check {
public:
  using Check::Check;
  void inspectHost(const HostFunction &Function) override;
};

} // namespace streamtidy
