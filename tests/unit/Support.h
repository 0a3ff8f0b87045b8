#pragma once

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <fstream>
#include <random>

namespace streamtidy::tool {

/// The same numbers on every run, unless --gtest_random_seed asks for others.
class Dice {
public:
  size_t below(size_t Bound) { return Engine() % Bound; }

  template <typename Range> auto oneOf(const Range &Choices) {
    return Choices[below(std::size(Choices))];
  }

private:
  std::mt19937 Engine{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

class Scratch {
public:
  Scratch() {
    llvm::SmallString<128> Made;
    EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("streamtidy-test", Made));
    EXPECT_FALSE(llvm::sys::fs::real_path(Made, Folder));
  }
  ~Scratch() { EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder)); }

  std::string path(llvm::StringRef Name = "") const { return (Folder + "/" + Name).str(); }

  std::string write(llvm::StringRef Name, llvm::StringRef Text) const {
    std::ofstream(path(Name)) << Text.str();
    return path(Name);
  }

  std::string read(llvm::StringRef Name) const {
    const auto Buffer = llvm::MemoryBuffer::getFile(path(Name));
    return Buffer ? (*Buffer)->getBuffer().str() : Buffer.getError().message();
  }

private:
  llvm::SmallString<128> Folder;
};

} // namespace streamtidy::tool
