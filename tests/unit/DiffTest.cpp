#include "tool/report/Diff.h"
#include "tests/unit/Support.h"

#include "llvm/Support/Program.h"

namespace streamtidy::tool {
namespace {

std::string diff(llvm::StringRef Path, llvm::StringRef Old, llvm::StringRef New) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printDiff(Path, Old, New, Out);
  return Text;
}

TEST(Diff, ShowsThreeLinesOfContext) {
  EXPECT_EQ(diff("k.cu", "1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nfive\n6"),
            "--- a/k.cu\n+++ b/k.cu\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n"
            "\\ No newline at end of file\n");
}

TEST(Diff, GitAppliesRandomOnes) {
  constexpr const char *Lines[] = {"a\n", "b\n", "c\r\n", "\n", "-- d\n", "}\n", "\xE9\n"};
  constexpr const char *Names[] = {"k", "two words ", "quote\"", "tab\t", "é"};
  const Scratch Folder;
  Dice Roll;
  std::map<std::string, std::string> Wanted;
  std::string All;
  for (int Number = 0; Number < 100; ++Number) {
    std::string Old;
    std::string New = "new\n";
    for (size_t Count = Roll.below(Number % 20 ? 40 : 4000); Count > 0; --Count) {
      const char *Line = Roll.oneOf(Lines);
      Old += Roll.below(12) ? Line : "";
      New += Roll.below(12) ? Line : "";
    }
    Old += Roll.below(4) ? "" : "end";
    New += Roll.below(4) ? "" : "end";
    const std::string Name = Roll.oneOf(Names) + std::to_string(Number);
    Folder.write(Name, Old);
    Wanted[Name] = New;
    All += diff(Name, Old, New);
  }

  const auto Git = llvm::sys::findProgramByName("git");
  ASSERT_TRUE(Git);
  ASSERT_EQ(llvm::sys::ExecuteAndWait(*Git, {"git", "-C", Folder.path(), "apply",
                                             "--whitespace=nowarn", Folder.write("diff", All)}),
            0);
  for (const auto &[Name, Text] : Wanted)
    EXPECT_EQ(Folder.read(Name), Text) << Name;
}

} // namespace
} // namespace streamtidy::tool
