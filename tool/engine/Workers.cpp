#include "tool/engine/Workers.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ThreadPool.h"

#include <csignal>
#include <mutex>
#include <vector>

using namespace llvm;

namespace streamtidy::tool {
namespace {

constexpr unsigned StackSize = 256U << 20;
constexpr size_t SignalStackSize = 256U << 10;

void enableRecovery() {
  CrashRecoveryContext::Enable();
  // LLVM's handler would run on the stack that has just overflowed.
  struct sigaction Action = {};
  sigaction(SIGSEGV, nullptr, &Action);
  Action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Action, nullptr);
}

} // namespace

void forEachIndex(size_t Count, unsigned Jobs, function_ref<void(size_t)> Work) {
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t Index = 0; Index < Count; ++Index)
    Pool.async([Work, Index] { Work(Index); });
  Pool.wait();
}

bool survives(function_ref<void()> Work) {
  static std::once_flag Enabled;
  std::call_once(Enabled, enableRecovery);

  std::vector<char> SignalStack(SignalStackSize);
  return CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        stack_t Stack = {};
        Stack.ss_sp = SignalStack.data();
        Stack.ss_size = SignalStack.size();
        sigaltstack(&Stack, nullptr);
        Work();
      },
      StackSize);
}

} // namespace streamtidy::tool
