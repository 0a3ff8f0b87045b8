#pragma once

#include "checks/rewrite/Plan.h"
#include "checks/rewrite/Rewrite.h"

// What `migrate` needs of a unit in order to pass a stream down its calls: plain data.
//
// Only the whole program shows what the stream is called, so these edits have a hole for it, and
// come with every include that a filling may need. A *position* is a number that grows along a
// function's source. A *signature* is the key of a function as written, which its instantiations
// and specialisations share.

namespace streamtidy {

inline constexpr const char *Hole = "@stream@";

/// The ways to write one stream.
struct StreamText {
  /// Converts to `cudaStream_t` by itself.
  std::string Text;
  /// Has the type `cudaStream_t`.
  std::string Handle;
  /// The class of `Text`; empty for a raw stream.
  std::string Class;
};

/// What `Slot::Wanted` is for a parameter of this type.
inline std::string wantedBy(const StreamText &Parameter) {
  return Parameter.Class == "onstream::stream_ref" ? "" : Parameter.Class;
}

struct Span {
  unsigned Begin = 0;
  unsigned End = 0;

  bool contains(unsigned Position) const { return Begin <= Position && Position < End; }
};

/// A place that would name the function's stream.
struct Slot {
  enum Kinds : uint8_t {
    Current, ///< `current()`, written or implied.
    Call,    ///< If `Callee` gains a parameter.
    Capture, ///< If the lambda `Callee` needs the stream.
    Handle,  ///< The creation of a library's handle.
    Wait,    ///< For the whole device.
  };
  Kinds Kind = Current;
  Place Where;
  /// Slots with one anchor edit the same bytes.
  Place Anchor;
  unsigned Position = 0;
  Rewrite Change;
  /// The class that the hole must have; empty where any that converts to a raw stream will do.
  std::string Wanted;
  Key Callee = 0;
  std::optional<unsigned> EventIndex;
  /// Other functions may use the handle.
  bool Escapes = false;
};

/// A place before a statement where a stream could be declared, and how far it would be visible.
struct Opening {
  Span Reach;
  bool IsInLoop = false;
  Edit Line;
};

/// A `scope` that the code has already.
struct OpenScope {
  Span Reach;
  /// None if its stream cannot be named all through it.
  std::optional<StreamText> Stream;
  Rewrite Removal;
};

/// One for each `FunctionSummary`.
struct Routine {
  Key Signature = 0;
  Place Where;
  /// From its opening brace on.
  unsigned BodyBegin = 0;
  unsigned BraceOffset = 0;
  std::vector<unsigned> EventPositions;
  std::vector<Slot> Slots;
  /// In source order. The first is at the start of the body, unless there are none.
  std::vector<Opening> Openings;
  std::vector<Edit> Includes;
  std::vector<OpenScope> Scopes;
  std::vector<Span> ParallelRegions;
  /// Those that a new variable would hide, or clash with.
  std::set<std::string> Names;
  /// Where it stores or returns `current()`.
  std::optional<Place> KeepsCurrent;
  /// Its parameters and captures cannot lead to device memory.
  bool TakesOnlyValues = false;
  /// It may find device memory in some other way than by allocating it or being given it.
  bool ReachesSharedMemory = false;
};

/// One declaration of a function, as written.
struct Prototype {
  Key Signature = 0;
  std::string Name;
  Place Where;
  /// The hole is for a whole parameter.
  Rewrite Change;
  /// Those of the unit's `StreamStyle::Type`s that are declared by this point.
  std::vector<std::string> VisibleTypes;
  bool IsDefinition = false;
  bool IsPure = false;
  bool IsMember = false;
  bool IsVirtual = false;
  /// Code in other files could call it.
  bool IsExported = false;
  bool HasDefaults = false;
  /// A default argument would go here.
  bool TakesDefault = false;
};

/// Why a function's signature has to stay as it is.
struct Pin {
  Key Signature = 0;
  Note Why;
  /// It may be called where the summaries show no call.
  bool IsHidden = false;
};

/// A stream parameter that the project has already.
struct StreamStyle {
  Place Where;
  std::string Name;
  std::string Type;
  /// With a hole for the name.
  StreamText Forms;
};

struct ThreadingFacts {
  /// False where fixes do without the shim, or it would not compile.
  bool UsesShim = false;
  bool UsesDriver = false;
  bool BindsHandles = false;
  bool MayCopyBetweenDevices = false;
  /// Any kernel may reach memory that it was not given.
  bool HasSharedMemory = false;
  std::vector<Routine> Routines;
  std::vector<Prototype> Prototypes;
  std::vector<Pin> Pins;
  std::vector<std::pair<Key, Key>> Overrides;
  /// Each mention of a name in a template that no instantiation here resolves.
  std::vector<Note> Unresolved;
  std::vector<StreamStyle> Styles;
};

} // namespace streamtidy
