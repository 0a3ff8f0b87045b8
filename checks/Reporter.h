#pragma once

#include "checks/analysis/HostFunction.h"
#include "checks/rewrite/Editor.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/NoLintDirectiveHandler.h"

namespace streamtidy {

/// The stream that a rewrite names.
struct Target {
  /// Converts to `cudaStream_t` by itself.
  std::string Text;
  /// Has the type `cudaStream_t`.
  std::string Handle;
  /// Null where no stream is at hand.
  const Holding *Stream = nullptr;
};

/// Records one check's sites in a unit's summary.
class Reporter {
public:
  Reporter(llvm::StringRef Check, UnitSummary &Summary, IncludePoints &Includes, const Unit &Home,
           const clang::tidy::ClangTidyOptions &Options);

  const Unit &unit() const { return Home; }
  UnitSummary &summary() const { return Summary; }
  Site &site(unsigned Index) const { return Summary.Sites[Index]; }
  /// Null for a step that queues nothing.
  Event *eventOf(const HostFunction &Function, const Step &Work) const;
  Editor editor(clang::SourceLocation Anchor) const { return {Home, Includes, Anchor}; }

  /// Returns the site's index. `In` is null for a declaration outside all functions.
  unsigned report(const Body *In, clang::SourceLocation Where, clang::SourceLocation Anchor,
                  const llvm::Twine &Message, Rewrite Change);
  /// Edits that are no finding themselves.
  unsigned consent(const Body *In, clang::SourceLocation Where, clang::SourceLocation Anchor,
                   Rewrite Change);
  /// Keeps another expansion or instantiation from changing text that is right as it is here.
  void veto(const Body &In, clang::SourceLocation Where, clang::SourceLocation Anchor,
            const llvm::Twine &Reason);

  using StreamEdit = llvm::function_ref<void(Editor &, const Target &)>;
  /// Chooses the stream for a step, and records the finding and the edits that put it there.
  /// `Problem` is the first half of the message. Nothing is recorded for a library's macro.
  std::optional<unsigned> moveToStream(const HostFunction &Function, const Step &Work,
                                       clang::SourceLocation Anchor, const llvm::Twine &Problem,
                                       StreamEdit Edit);
  /// The edits for a step's own stream, without a finding.
  Rewrite rewriteFor(const HostFunction &Function, const Step &Work, clang::SourceLocation Anchor,
                     StreamEdit Edit) const;
  /// Makes a step's work go wherever a site's fix puts it.
  void attach(const HostFunction &Function, const Step &Work, unsigned Site) const;

private:
  Rewrite rewriteTo(const Target &Stream, const Body &In, clang::SourceLocation Anchor,
                    StreamEdit Edit) const;
  bool isSuppressed(clang::SourceLocation Where);

  llvm::StringRef Check;
  UnitSummary &Summary;
  IncludePoints &Includes;
  const Unit &Home;
  bool IsEnabled;
  std::unique_ptr<clang::tidy::NoLintDirectiveHandler> NoLint =
      std::make_unique<clang::tidy::NoLintDirectiveHandler>();
};

} // namespace streamtidy
