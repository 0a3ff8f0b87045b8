#include "tool/nvcc/Architectures.h"
#include "tests/unit/Support.h"

namespace streamtidy::tool {
namespace {

TEST(Architectures, OneForEachGroupThatTheSourceTellsApart) {
  using List = std::vector<unsigned>;
  const auto Passes = [](llvm::StringRef Source) {
    return architecturesToParse({.Architectures = {750, 800, 860, 900}}, Source);
  };
  EXPECT_EQ(Passes("int x;"), List());
  EXPECT_EQ(Passes("#ifdef __CUDA_ARCH__"), List({750}));
  EXPECT_EQ(Passes("#if __CUDA_ARCH__ >= 600"), List({750}));
  EXPECT_EQ(Passes("#if (__CUDA_ARCH__ >= 800)"), List({800}));
  EXPECT_EQ(Passes("#if __CUDA_ARCH__ > 800"), List({860}));
  EXPECT_EQ(Passes("#if __CUDA_ARCH__ == 860"), List({860, 900}));
  EXPECT_EQ(Passes("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800"), List({750, 800}));
  EXPECT_EQ(Passes("#endif // __CUDA_ARCH__"), List());
  EXPECT_EQ(Passes("#if __CUDA_ARCH__ < OLDEST"), List({750, 800, 860, 900}));
  EXPECT_EQ(Passes("#if 800 <= __CUDA_ARCH__"), List({750, 800, 860, 900}));
}

} // namespace
} // namespace streamtidy::tool
