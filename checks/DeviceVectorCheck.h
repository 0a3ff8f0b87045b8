#pragma once

#include "checks/Check.h"
#include "checks/rewrite/VectorTypes.h"

namespace streamtidy {

/// Finds variables and members of type `thrust::device_vector`.
class DeviceVectorCheck : public Check {
public:
  using Check::Check;
  void inspectUnit() override;
  void inspectHost(const HostFunction &Function) override;

private:
  void inspectLocal(const HostFunction &Function, const Step &Made, const clang::VarDecl &Local);
  void recordExposures(const HostFunction &Function);
  void dropWaits(const HostFunction &Function, const clang::DeclStmt &Statement);

  VectorTypes Types;
  /// The sites of each variable, and of each place where the type is written.
  llvm::DenseMap<const clang::Decl *, unsigned> Variables;
  llvm::DenseMap<const void *, unsigned> Spellings;
};

} // namespace streamtidy
