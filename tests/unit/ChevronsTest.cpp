#include "tool/nvcc/Chevrons.h"
#include "tests/unit/Support.h"

namespace streamtidy::tool {
namespace {

TEST(Chevrons, JoinsLaunchesInPlace) {
  EXPECT_EQ(joinChevrons("k << <1, 1 >> > ();"), "k <<< 1, 1 >>>  ();");
  EXPECT_EQ(joinChevrons("k<<<1, 1>> >();"), "k<<<1, 1>>> ();");
  EXPECT_EQ(joinChevrons("k << <n >> 1, f(a >> b) >> >();"), "k <<< n >> 1, f(a >> b) >>> ();");
  EXPECT_EQ(joinChevrons("k << <1, N<int> >> >();"), "k <<< 1, N<int> >>> ();");
  EXPECT_EQ(joinChevrons("k << <1'000, 1 >>\r\n >();"), "k <<< 1'000, 1 >>>\r\n ();");
  EXPECT_EQ(joinChevrons("#define L k << \\\n <1, 1 >> >"), "#define L k <<< \\\n 1, 1 >>> ");
}

TEST(Chevrons, LeavesAllElse) {
  for (const char *Text :
       {"k<<<1, 1>>>(); A<B<C<int>> > x;", "k<<<1, 1>>>(A<B<C<int>> >());",
        "k<<<A<B<C<int>> >::n, 1>>>();", "friend S &operator<< <>(S &, T); A<B<C<int>> > x;",
        "// k << <1, 1 >> >();", "f(\"k << <1, 1 >> >()\", R\"(\" << < )\");", "a << /* < */ b"})
    EXPECT_EQ(joinChevrons(Text), std::nullopt) << Text;
}

TEST(Chevrons, NeverMovesAnotherTokenOrALine) {
  constexpr const char *Pieces[] = {"<<", "<", ">>", ">", " ",    "\n",   "(", ")",
                                    ";",  "x", "\"", "'", "\\\n", "/**/", "=", "operator"};
  Dice Roll;
  for (int Trial = 0; Trial < 20000; ++Trial) {
    std::string Text = "k << <";
    for (size_t Count = Roll.below(16); Count > 0; --Count)
      Text += Roll.oneOf(Pieces);
    const std::string Joined = joinChevrons(Text).value_or(Text);
    ASSERT_TRUE(std::ranges::is_permutation(Text, Joined)) << Text;
    for (size_t At = Text.find('x'); At != std::string::npos; At = Text.find('x', At + 1)) {
      ASSERT_EQ(Joined[At], 'x') << Text;
      ASSERT_EQ(llvm::StringRef(Joined).take_front(At).count('\n'),
                llvm::StringRef(Text).take_front(At).count('\n'));
    }
  }
}

} // namespace
} // namespace streamtidy::tool
