// The library that the driver loads through CUDA_INJECTION64_PATH. It watches the driver's API,
// which every launch and copy passes however the runtime is linked.
#include "Operations.h"
#include "Report.h"
#include "Symbols.h"

#include <cupti.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <utility>

namespace streamtidy::audit {
namespace {

/// An audit that saw nothing because it failed must not pass for a clean one.
[[noreturn]] void giveUp(const std::string &Problem) {
  std::fprintf(stderr, "streamtidy audit: error: %s\n", Problem.c_str());
  std::fflush(nullptr);
  std::_Exit(2);
}

void require(CUptiResult Result) {
  if (Result == CUPTI_SUCCESS)
    return;
  const char *Name = "unknown error";
  cuptiGetResultString(Result, &Name);
  giveUp(std::string("cannot watch this process: ") + Name);
}

class Ledger {
public:
  void record(std::string_view Operation) {
    const std::pair Key{std::string(Operation), returnAddresses()};
    std::unique_lock Lock(Mutex);
    if (Sightings.count(Key) == 0) {
      // Locating takes the loader's lock, which a thread that waits for ours may hold.
      Lock.unlock();
      Sighting First{Key.first, locate(Key.second)};
      Lock.lock();
      Sightings.try_emplace(Key, std::move(First));
    }
    ++Sightings[Key].Count;
  }

  std::vector<Sighting> all() {
    const std::lock_guard Lock(Mutex);
    std::vector<Sighting> All;
    for (const auto &Entry : Sightings)
      All.push_back(Entry.second);
    return All;
  }

private:
  std::mutex Mutex;
  std::map<std::pair<std::string, std::vector<void *>>, Sighting> Sightings;
};

struct Session {
  pid_t Process = getpid();
  std::array<StreamReader, CUPTI_DRIVER_TRACE_CBID_SIZE> Readers{};
  Ledger Operations;
};

// Never destroyed: the program's static destructors may still call CUDA.
Session *Running = nullptr;

/// The runtime call that this thread is in. It lends its name to the driver calls that it makes,
/// and counts once however many they are.
thread_local struct {
  unsigned Depth;
  const char *Name;
  bool Counted;
} RuntimeCall;

void onRuntimeCall(const CUpti_CallbackData &Call) {
  if (Call.callbackSite == CUPTI_API_EXIT) {
    // The call that started the driver, and so this library, was entered unseen.
    RuntimeCall.Depth -= RuntimeCall.Depth > 0 ? 1 : 0;
  } else if (RuntimeCall.Depth++ == 0) {
    RuntimeCall.Name = Call.functionName;
    RuntimeCall.Counted = false;
  }
}

void onDriverCall(const CUpti_CallbackData &Call, StreamReader ReadStream) {
  if (Call.callbackSite != CUPTI_API_ENTER || !isDefaultStream(ReadStream(Call.functionParams)))
    return;
  if (RuntimeCall.Depth == 0)
    Running->Operations.record(plainName(Call.functionName));
  else if (!std::exchange(RuntimeCall.Counted, true))
    Running->Operations.record(plainName(RuntimeCall.Name));
}

void CUPTIAPI onCall(void *, CUpti_CallbackDomain Domain, CUpti_CallbackId Id, const void *Data) {
  const auto &Call = *static_cast<const CUpti_CallbackData *>(Data);
  if (Domain == CUPTI_CB_DOMAIN_RUNTIME_API)
    onRuntimeCall(Call);
  else
    onDriverCall(Call, Running->Readers[Id]);
}

void watch() {
  Running = new Session;
  CUpti_SubscriberHandle Subscriber = nullptr;
  require(cuptiSubscribe(&Subscriber, onCall, nullptr));
  require(cuptiEnableDomain(1, Subscriber, CUPTI_CB_DOMAIN_RUNTIME_API));
  for (CUpti_CallbackId Id = 1; Id < Running->Readers.size(); ++Id) {
    const char *Name = nullptr;
    if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, Id, &Name) != CUPTI_SUCCESS)
      continue;
    Running->Readers[Id] = streamReaderFor(Name);
    if (Running->Readers[Id] != nullptr)
      require(cuptiEnableCallback(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API, Id));
  }
}

/// One write, so that the lines of processes that share the file do not mingle.
bool append(const char *Path, const std::string &Text) {
  const int File = open(Path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  return File >= 0 && write(File, Text.data(), Text.size()) == static_cast<ssize_t>(Text.size()) &&
         close(File) == 0;
}

/// Runs after the program's exit handlers and static destructors, whose work thus counts too.
[[gnu::destructor]] void report() {
  // A forked child holds a copy of its parent's ledger.
  if (Running == nullptr || Running->Process != getpid())
    return;
  const std::vector<Finding> Findings = summarize(Running->Operations.all());
  const char *Path = std::getenv("STREAMTIDY_AUDIT_REPORT");
  if (Path == nullptr || *Path == '\0')
    std::fputs(asText(Findings).c_str(), stderr);
  else if (!append(Path, asJsonLines(Findings)))
    giveUp(std::string("cannot write ") + Path + ": " + std::strerror(errno));
}

} // namespace
} // namespace streamtidy::audit

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  if (streamtidy::audit::Running == nullptr)
    streamtidy::audit::watch();
  return 1;
}
