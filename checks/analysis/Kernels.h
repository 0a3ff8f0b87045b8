#pragma once

#include "checks/analysis/Indices.h"

#include <map>

namespace streamtidy {

/// What a kernel, with the device functions that it calls, shows of itself.
struct KernelFacts {
  struct Parameter {
    bool IsRead = false;
    bool IsWritten = false;
    /// Another parameter decides where its accesses start, so launches may share it out.
    bool IsOffset = false;
  };
  std::vector<Parameter> Parameters;
  /// It, or something that it calls, may tell threads apart by this coordinate.
  bool reads(Coordinate Which) const { return Coordinates >> bitOf(Which) & 1; }
  /// A store whose place depends on `threadIdx.x`, and one whose place depends on `blockIdx.x`.
  const clang::Expr *StoreByThread = nullptr;
  const clang::Expr *StoreByBlock = nullptr;
  bool Polls = false;

  static unsigned bitOf(Coordinate Which) { return Which.Kind * 3 + (Which.Axis - 'x'); }
  unsigned Coordinates = 0;
};

/// The device code of a unit.
class Kernels {
public:
  /// Null if the unit does not hold the definition.
  const KernelFacts *of(const clang::FunctionDecl *Kernel, const Body &From);

private:
  std::map<const Body *, KernelFacts> Known;
};

} // namespace streamtidy
