#pragma once

#include "checks/analysis/Body.h"
#include "checks/analysis/Summary.h"

namespace streamtidy {

/// Makes the classes that the `StreamTypes` option names count as streams.
void markStreamTypes(const Unit &Home);

/// `cudaStream_t` or `CUstream`.
bool isRawStream(clang::QualType Type);
/// A raw stream, or a class that stands for one.
bool isStream(clang::QualType Type);
/// Whether a raw stream converts to a wrapper by itself.
bool isMadeFromRaw(const clang::CXXRecordDecl &Wrapper);
/// An array or container of streams, or a pointer to them.
bool isStreamList(clang::QualType Type);
/// A stream, or something with one inside it or behind it.
bool holdsStream(clang::QualType Type);
/// A method that only hands out a stream.
bool isStreamGetter(const clang::FunctionDecl *Method);

/// The stream under any conversion to or from a wrapper.
const clang::Expr *unwrapped(const clang::Expr *Stream);

/// A stream or object that has the same name wherever a function mentions it.
struct Path {
  std::string Text;
  /// Null where the root is `this` or a call.
  const clang::VarDecl *Root = nullptr;
  /// The member or global at its end.
  const clang::ValueDecl *Storage = nullptr;

  Path member(const clang::NamedDecl &Member) const;
};

std::optional<Path> pathOf(const clang::Expr *Value, const Body &In);
Path pathOf(const clang::VarDecl &Variable, const Body &In);
Path pathOfThis(const Body &In);

/// The path of the stream that the `StreamExpression` option names.
inline constexpr llvm::StringRef ProjectStream = "::project";

/// What a stream argument says.
struct StreamOperand {
  Destination To;
  /// The argument as written; null if it was left out.
  const clang::Expr *Written = nullptr;
  /// The variable through which a null or `current()` arrives.
  const clang::VarDecl *Through = nullptr;
};

StreamOperand readStream(const clang::Expr *Argument, const Body &In);

/// Whether a stream variable is used in a way that could tell null from the default stream's name.
bool isInspected(const clang::VarDecl &Stream, const Body &In);

} // namespace streamtidy
