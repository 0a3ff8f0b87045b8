#pragma once

#include "checks/analysis/Call.h"
#include "checks/analysis/Streams.h"

namespace streamtidy {

/// Where Thrust believes that an iterator points.
enum class System : uint8_t { NotAnIterator, Host, Device, Either, Dependent };

System systemOf(const clang::Expr *Iterator);

bool isThrustVector(clang::QualType Type);
bool isShimVector(clang::QualType Type);
inline bool isVector(clang::QualType Type) { return isThrustVector(Type) || isShimVector(Type); }
bool isDeviceReference(clang::QualType Type);

/// How a call to an algorithm chooses where to run.
struct Dispatch {
  enum Kinds : uint8_t {
    Host,
    Undecided,  ///< It depends on template arguments.
    Iterators,  ///< On the device, with no policy.
    Across,     ///< A copy between the host and the device.
    Streamless, ///< A device policy that was given no stream.
    OnStream,   ///< See `Stream`.
    Callers,    ///< A policy that comes from elsewhere.
  };
  Kinds Kind = Host;
  StreamOperand Stream;
  bool NoSync = false;
};

Dispatch readDispatch(const Call &Algorithm, const Body &In);

} // namespace streamtidy
