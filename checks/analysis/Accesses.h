#pragma once

#include "checks/analysis/HostFunction.h"
#include "checks/analysis/Kernels.h"

namespace streamtidy {

/// Memory, by the path of the pointer, array, container or variable that stands for it.
struct Buffer {
  std::string Path;
  std::string Spelling;
  /// Only some part of it is meant.
  bool IsPartial = false;
  /// The memory ends when the variable at the path's root does.
  bool IsOwned = false;

  bool overlaps(const Buffer &Other) const {
    return isWithin(Path, Other.Path) || isWithin(Other.Path, Path);
  }
};

/// Something that touches memory or orders streams.
struct Access {
  enum Kinds : uint8_t {
    Queue, ///< Work on `Stream` that reads or writes `Memory`.
    Read,  ///< By the host.
    Write,
    Lend, ///< To a function whose body is out of sight.
    Release,
    End,    ///< The variable at `Memory` goes out of scope.
    Rebind, ///< `Memory` names other memory from here on.
    Wait,   ///< For `Stream`; for all if that is empty.
    Record,
    WaitEvent,
    Barrier, ///< Work on the default stream, which may order any two others.
    Call,
  };
  Kinds Kind = Wait;
  const clang::Stmt *At = nullptr;
  /// Where a helper does it.
  const clang::Stmt *Inside = nullptr;
  Buffer Memory;
  /// A path; empty where it may be any stream.
  std::string Stream;
  std::string StreamSpelling;
  std::string EventPath;
  bool Writes = false;
  bool IsCopy = false;
  bool IsRelease = false;
  /// The destination of a copy from the device.
  bool IsDownload = false;
  /// `Memory` is an event, which holds a time once it is reached.
  bool IsTime = false;

  const clang::FunctionDecl *Callee = nullptr;
  /// What each of the callee's roots is here.
  std::vector<std::pair<std::string, Buffer>> Roots;
};

/// The name of the default stream among the paths.
inline constexpr llvm::StringRef DefaultStream = "::default";

/// The accesses of each of a function's blocks.
std::vector<std::vector<Access>> readAccesses(const HostFunction &Function, Kernels &Device);

} // namespace streamtidy
