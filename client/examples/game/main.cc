// A headless game server: a thousand agents at 60 Hz, with one request a tick. A tick that the
// server does not answer in time is answered in this process, with the same result.

#include <trihit/formats.h>
#include <trihit/querier.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "crowd.h"
#include "statistics.h"
#include "world.h"

namespace game {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kAgents = 1000;
constexpr auto kTick = std::chrono::nanoseconds(std::chrono::seconds(1)) / kTicksPerSecond;
// How long a tick waits for the server. It leaves the rest of the tick for the fallback.
constexpr int kDefaultBudgetMs = 8;

template <typename T>
T OrExit(trihit::StatusOr<T> value) {
  if (value.ok()) return *std::move(value);
  std::fprintf(stderr, "game: %s\n", value.status().message().c_str());
  std::exit(1);
}

// Returns why the server did not answer, if it did not.
trihit::Status Tick(Crowd& crowd, const trihit::Querier& querier, Clock::duration budget) {
  trihit::Querier::Pending pending = querier.Submit(crowd.Plan(), budget);

  // A real game reads its players' input and runs its scripts here.

  const trihit::Response& response = pending.Wait();
  crowd.Apply(response.results);
  return response.server_failure;
}

void Play(const trihit::Querier& querier, World& world, int ticks, Clock::duration budget) {
  Crowd crowd(world, kAgents);
  Statistics statistics(world);
  trihit::StatusCode last_code = trihit::StatusCode::kOk;
  const Clock::time_point start = Clock::now();
  for (int tick = 1; tick <= ticks; ++tick) {
    std::this_thread::sleep_until(start + tick * kTick);
    const Clock::time_point began = Clock::now();
    world.Advance(tick);
    const trihit::Status status = Tick(crowd, querier, budget);
    statistics.AddTick(crowd.agents(), Clock::now() - began, status.ok());
    if (std::exchange(last_code, status.code()) != status.code()) {
      std::printf("tick %d: %s\n", tick,
                  status.ok() ? "the server answers again" : status.ToString().c_str());
    }
    if (tick % kTicksPerSecond == 0) statistics.PrintCrowd(tick);
    std::fflush(stdout);
  }
  statistics.PrintTotals();
}

}  // namespace
}  // namespace game

int main(int argc, char** argv) {
  const int ticks = argc > 3 ? std::atoi(argv[3]) : 10 * game::kTicksPerSecond;
  const std::chrono::milliseconds budget(argc > 4 ? std::atoi(argv[4]) : game::kDefaultBudgetMs);
  if (argc < 3 || argc > 5 || ticks <= 0 || budget.count() <= 0) {
    std::fprintf(stderr,
                 "usage: game samples/keep.obj HOST:PORT[,HOST:PORT...] [TICKS [BUDGET_MS]]\n");
    return 2;
  }
  game::World world(
      game::OrExit(trihit::Engine::Create(game::OrExit(trihit::ReadMeshFile(argv[1])))));
  const auto querier = game::OrExit(trihit::Querier::Create(
      {.client = {{.servers = argv[2]}}, .engine = trihit::Engine::Options()}));

  // A server that is away does not stop the game. The querier holds the meshes all the same, and
  // goes on trying to connect.
  trihit::Status ready;
  for (const auto& [name, engine] : world.meshes()) {
    if (const auto stored = querier.PutMesh(name, engine.mesh()); !stored.ok())
      ready = stored.status();
  }
  if (ready.ok()) ready = querier.Connect(std::chrono::seconds(2));
  if (!ready.ok()) std::printf("starting anyway: %s\n", ready.ToString().c_str());

  game::Play(querier, world, ticks, budget);
}
