// trihitd: flags, signals and wiring.

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <future>
#include <thread>

#include "proto/base/errors.h"
#include "proto/base/release.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"
#include "proto/model/query_kind.h"
#include "server/daemon/flags.h"
#include "server/transport/library_logs.h"
#include "server/transport/server.h"

namespace trihit {
namespace {

// A drain takes 4 s at most, so a process that lives this long is stuck, as on a dead disk.
constexpr std::chrono::milliseconds kExitAfter(4600);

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
#endif
}

void ExitSoonWhateverHappens() {
  std::thread([] {
    std::this_thread::sleep_for(kExitAfter);
    _exit(1);
  }).detach();
}

Status Reload(MeshStore& store, const std::atomic<bool>& stopping) {
  TRIHIT_ASSIGN_OR_RETURN(const ReloadReport report, store.Reload(stopping));
  for (const auto& [name, mesh] : report.loaded) {
    Log(LogLevel::kInfo, "loaded mesh {}: version {}, {} triangles, {}", Quoted(name),
        FormatVersion(mesh->info().version), mesh->info().triangle_count,
        FormatBytes(mesh->info().memory_bytes));
  }
  for (const std::string& name : report.removed) {
    Log(LogLevel::kInfo, "dropped mesh {}, whose file is gone", Quoted(name));
  }
  for (const auto& [name, why] : report.refused) {
    Log(LogLevel::kError, "not loaded: {}{}", why.message(),
        store.catalog().Find(name) ? "; the version loaded before still serves" : "");
  }
  for (const std::filesystem::path& path : report.unbaked) {
    Log(LogLevel::kWarn, "ignoring {}: only .trimesh files are served; make one with `trihit bake`",
        path.string());
  }
  return {};
}

// Loads the data directory, unless a signal to stop comes first.
Status LoadAtStart(MeshStore& store, std::atomic<bool>& stopping) {
  std::future<Status> loaded =
      std::async(std::launch::async, [&] { return Reload(store, stopping); });
  const sigset_t stops = SignalSet({SIGTERM, SIGINT});
  const timespec no_wait{};
  while (loaded.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (sigtimedwait(&stops, nullptr, &no_wait) > 0) {
      stopping = true;
      ExitSoonWhateverHappens();
    }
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
int ReloadOnHangup(MeshStore& store, TaskPool& reloads, const std::atomic<bool>& stopping) {
  const sigset_t handled = SignalSet({SIGTERM, SIGINT, SIGHUP});
  int signal = 0;
  while (sigwait(&handled, &signal) != 0 || signal == SIGHUP) {
    reloads.Post([&] {
      if (const Status status = Reload(store, stopping); status.ok()) {
        Log(LogLevel::kInfo, "reloaded; meshes: {}", store.catalog().size());
      } else {
        Log(LogLevel::kError, "not reloaded: {}", status.message());
      }
    });
  }
  return signal;
}

Status Serve(const Settings& settings) {
  LimitSimd(settings.simd);
  TRIHIT_ASSIGN_OR_RETURN(const std::unique_ptr<MeshStore> opened, MeshStore::Open(settings.store));
  MeshStore& store = *opened;
  std::atomic<bool> stopping = false;
  TaskPool reloads(1);
  TRIHIT_ASSIGN_OR_RETURN(const std::unique_ptr<Server> server, Server::Create(settings, store));
  TRIHIT_RETURN_IF_ERROR(LoadAtStart(store, stopping));
  if (stopping) return {};
  TRIHIT_RETURN_IF_ERROR(server->Start());
  Announce(*server, settings, store);

  const int signal = ReloadOnHangup(store, reloads, stopping);
  stopping = true;
  ExitSoonWhateverHappens();
  Log(LogLevel::kInfo, "draining on {}", signal == SIGTERM ? "SIGTERM" : "SIGINT");
  return {};
}

int Main(int argc, char** argv) {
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
  const Status status = Serve(settings);
  LogText(status.ok() ? LogLevel::kInfo : LogLevel::kError,
          status.ok() ? "stopped" : status.message());
  return status.ok() ? 0 : 1;
}

}  // namespace
}  // namespace trihit

int main(int argc, char** argv) { return trihit::Main(argc, argv); }
