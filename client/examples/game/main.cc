// A headless game server: a thousand agents at 60 Hz, with one request a tick. A tick that the
// server does not answer in time is answered in this process, with the same result.

#include <trihit/client.h>
#include <trihit/engine.h>
#include <trihit/formats.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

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
trihit::Status Tick(const World& world, Crowd& crowd, const trihit::Client& client,
                    trihit::SceneEngine& fallback, Clock::duration budget) {
  const std::span<const trihit::MeshQuery> request = crowd.Plan();
  trihit::Pending pending = client.Submit(request, budget);

  // A real game reads its players' input and runs its scripts here.

  const auto& results = pending.Wait().results;
  const auto failed = std::ranges::find_if(results, [](const auto& each) { return !each.ok(); });
  if (failed == results.end()) {
    crowd.Apply(results);
    return {};
  }
  fallback.Place(world.scene()).CheckOk();
  std::vector<trihit::StatusOr<trihit::Result>> local_results;
  local_results.reserve(request.size());
  for (const trihit::MeshQuery& each : request) local_results.push_back(fallback.Run(each.query));
  crowd.Apply(local_results);
  return failed->status();
}

void Play(const trihit::Client& client, World& world, int ticks, Clock::duration budget) {
  Crowd crowd(world, kAgents);
  trihit::SceneEngine fallback(world.meshes());
  Statistics statistics(world);
  trihit::StatusCode last_code = trihit::StatusCode::kOk;
  const Clock::time_point start = Clock::now();
  for (int tick = 1; tick <= ticks; ++tick) {
    std::this_thread::sleep_until(start + tick * kTick);
    const Clock::time_point began = Clock::now();
    world.Advance(tick);
    const trihit::Status status = Tick(world, crowd, client, fallback, budget);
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
  const auto client = game::OrExit(trihit::Client::Create({.servers = argv[2]}));

  // Neither failure stops the game. The client goes on trying in the background.
  trihit::Status ready;
  for (const auto& [name, engine] : world.meshes()) {
    if (ready.ok()) ready = client.PutMesh(name, engine.mesh()).status();
  }
  if (ready.ok()) ready = client.Connect(std::chrono::seconds(2));
  if (!ready.ok()) std::printf("starting anyway: %s\n", ready.ToString().c_str());

  game::Play(client, world, ticks, budget);
}
