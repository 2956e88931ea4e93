// trihitd: flags, signals and wiring.

#include <malloc.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <future>

#include "proto/base/errors.h"
#include "proto/base/release.h"
#include "proto/base/text.h"
#include "server/daemon/flags.h"
#include "server/daemon/reloader.h"
#include "server/transport/library_logs.h"
#include "server/transport/server.h"

namespace trihit {
namespace {

// A drain takes 4 s at most, so a process that lives this long is stuck, as on a dead disk.
constexpr timeval kExitAfter = {.tv_sec = 4, .tv_usec = 600'000};
// A long --follow must not make the start as long.
constexpr std::chrono::seconds kLongestLookAtStart(2);

sigset_t SignalSet(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

// Must run before any thread starts, since threads inherit the signal mask.
void PrepareProcess() {
  const sigset_t handled = SignalSet({SIGTERM, SIGINT, SIGHUP});
  pthread_sigmask(SIG_BLOCK, &handled, nullptr);
  // A closed log pipe and a file size limit then fail a write instead of killing the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);

#ifdef __GLIBC__
  // Messages then reuse the heap, and a large mesh's memory goes back to the system when it is
  // freed. Left alone, glibc moves both thresholds as it goes.
  mallopt(M_MMAP_THRESHOLD, 5 << 20);
  mallopt(M_TRIM_THRESHOLD, 10 << 20);
  // Each thread's own heap would reserve 64 MiB of a limited address space.
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  if (address_space.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 2);
#endif
}

// A timer needs no thread, which the system may no longer have to give.
void ExitSoonWhateverHappens() {
  std::signal(SIGALRM, [](int) { _exit(1); });
  const itimerval timer = {.it_value = kExitAfter};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// Returns the signal, or -1 if none comes in time.
int AwaitSignal(std::initializer_list<int> signals, std::chrono::nanoseconds time) {
  const sigset_t set = SignalSet(signals);
  const timespec timeout = {time.count() / std::nano::den, time.count() % std::nano::den};
  return sigtimedwait(&set, nullptr, &timeout);
}

// Loads the data directory, unless a signal to stop comes first.
Status LoadAtStart(Reloader& reloader, const Settings& settings) {
  const auto stops_within = [&](std::chrono::nanoseconds time) {
    if (AwaitSignal({SIGTERM, SIGINT}, time) > 0) {
      reloader.Stop();
      ExitSoonWhateverHappens();
    }
    return reloader.stopping();
  };
  while (settings.follow.count() != 0 && !reloader.HasFirstSync()) {
    if (stops_within(std::min<std::chrono::nanoseconds>(settings.follow, kLongestLookAtStart)))
      return {};
  }
  std::future<Status> loaded = std::async(std::launch::async, [&] { return reloader.Load(); });
  while (loaded.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready &&
         !stops_within({})) {
  }
  return loaded.get();
}

void Announce(const Server& server, const Settings& settings, const MeshStore& store) {
  Log(LogLevel::kInfo,
      "trihitd {} is serving on {}; meshes: {}, threads: {}, {}, {} for meshes, {}", Release(),
      server.address(), store.catalog().size(), settings.threads, SimdTargetName(),
      FormatBytes(store.memory().limit()),
      settings.store.data_dir.empty() ? "which are lost at exit without --data-dir"
                                      : "kept in " + settings.store.data_dir.string());
  std::string lines = fmt::format("listening on {}\n", server.address());
  if (!settings.metrics_listen.empty()) {
    lines += fmt::format("metrics on {}\n", server.metrics_address());
  }
  std::fputs(lines.c_str(), stdout);
  std::fflush(stdout);
}

// Returns the signal that asks to stop.
int ReloadUntilStopped(Reloader& reloader, const Settings& settings) {
  const bool follows = settings.follow.count() != 0;
  while (true) {
    const int signal =
        AwaitSignal({SIGTERM, SIGINT, SIGHUP}, follows ? settings.follow : std::chrono::hours(1));
    if (signal == SIGTERM || signal == SIGINT) return signal;
    if (signal == SIGHUP) reloader.Reload();
    if (follows) reloader.ReloadIfChanged();
  }
}

Status Serve(const Settings& settings) {
  LimitSimd(settings.simd);
  TRIHIT_ASSIGN_OR_RETURN(const std::unique_ptr<MeshStore> store, MeshStore::Open(settings.store));
  Reloader reloader(*store);
  TRIHIT_ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Create(settings, *store));
  TRIHIT_RETURN_IF_ERROR(LoadAtStart(reloader, settings));
  if (reloader.stopping()) return {};
  TRIHIT_RETURN_IF_ERROR(server->Start());
  Announce(*server, settings, *store);

  const int signal = ReloadUntilStopped(reloader, settings);
  reloader.Stop();
  ExitSoonWhateverHappens();
  Log(LogLevel::kInfo, "draining on {}", signal == SIGTERM ? "SIGTERM" : "SIGINT");
  return {};
}

int Main(int argc, char** argv) try {
  const StatusOr<Invocation> invocation = ParseInvocation(argc, argv);
  if (!invocation.ok()) {
    fmt::print(stderr, "trihitd: {}\nRun `trihitd --help` for the flags.\n",
               invocation.status().message());
    return 2;
  }
  if (!invocation->printout.empty()) {
    fmt::print("{}", invocation->printout);
    return 0;
  }
  PrepareProcess();
  const Settings& settings = invocation->settings;
  const LogSession log(settings.log_level, settings.log_format);
  CaptureLibraryLogs();
  Server::StartGrpc();
  const Status status = Serve(settings);
  LogText(status.ok() ? LogLevel::kInfo : LogLevel::kError,
          status.ok() ? "stopped" : status.message());
  return status.ok() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr,
               "trihitd: cannot get the threads or the memory to start (%s); raise the limit on "
               "processes or on memory, or lower --threads\n",
               error.what());
  return 1;
}

}  // namespace
}  // namespace trihit

int main(int argc, char** argv) { return trihit::Main(argc, argv); }
