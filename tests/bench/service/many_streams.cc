// Measures what a thousand game servers cost one trihitd.

#include <fmt/format.h>
#include <sys/resource.h>

#include <atomic>
#include <thread>

#include "tests/bench/service/race.h"
#include "tests/bench/service/served.h"
#include "tests/bench/service/tables.h"

namespace trihit::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kStreams = 1000;
constexpr int kTicksPerSecond = 60;
constexpr int kSeconds = 3;
constexpr size_t kPointsATick = 16;

struct Cost {
  double answers_per_second;
  long threads;
  long timer_threads;
  long resident_kib;
};

// gRPC starts another of these whenever a timer falls due while all are busy.
long CountTimerThreads(const testing::Process& process) {
  const std::filesystem::directory_iterator threads(fmt::format("/proc/{}/task", process.pid()));
  return std::ranges::count_if(threads, [](const std::filesystem::directory_entry& thread) {
    return testing::ReadFile(thread.path() / "comm").starts_with("grpc_global_tim");
  });
}

// Offers each client a request a tick. One that is still waiting for its last skips the tick.
Cost Offer(const Served& served, size_t streams, Cycle<Vec2>& points) {
  std::atomic<int> answers = 0;
  std::vector<std::atomic<bool>> waiting(streams);
  const ClientOptions options{.servers = served.server.address(), .io_thread = IoThread()};
  std::vector<Client> clients;
  while (clients.size() < streams) {
    clients.emplace_back(*Client::Create(options)).Connect(testing::kPatience).CheckOk();
  }
  const Clock::time_point start = Clock::now();
  for (int tick = 1; tick <= kSeconds * kTicksPerSecond; ++tick) {
    for (size_t i = 0; i < streams; ++i) {
      if (waiting[i].exchange(true)) continue;
      const MeshQuery request[] = {{kMeshName, {Locate{points.Next(kPointsATick)}}}};
      clients[i].Submit(request, testing::kPatience).OnDone([&, i](const Response& response) {
        if (response.results[0].ok()) ++answers;
        waiting[i] = false;
      });
    }
    std::this_thread::sleep_until(start + tick * Clock::duration(std::chrono::seconds(1)) /
                                              kTicksPerSecond);
  }
  return {answers / std::chrono::duration<double>(Clock::now() - start).count(),
          served.server.ProcStatus("Threads"), CountTimerThreads(served.server),
          served.server.ProcStatus("VmRSS")};
}

}  // namespace

void PrintManyStreams(const Subject& subject) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  const Served served(subject.mesh);
  const Items items = MakeItems(subject);
  Cycle cycle(items.points_2d);
  const Cost one = Offer(served, 1, cycle);
  const Cost many = Offer(served, kStreams, cycle);
  fmt::print(
      "\n## Streams at {} Hz, with {} points a request, on {}\n\n"
      "| Streams | Requests offered a second | Answered | Server's threads (gRPC's timers) "
      "| KiB a stream |\n|--:|--:|--:|--:|--:|\n",
      kTicksPerSecond, kPointsATick, subject.name);
  fmt::print("| 1 | {} | {:.0f} | {} ({}) | |\n", kTicksPerSecond, one.answers_per_second,
             one.threads, one.timer_threads);
  fmt::print("| {} | {} | {:.0f} | {} ({}) | {:.0f} |\n", kStreams, kStreams * kTicksPerSecond,
             many.answers_per_second, many.threads, many.timer_threads,
             static_cast<double>(many.resident_kib - one.resident_kib) / (kStreams - 1));
}

}  // namespace trihit::bench
