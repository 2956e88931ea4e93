// Measures what a second query thread adds. The client shares the machine, so the requests are the
// largest of the costliest kind, which leave it the least to do.

#include <fmt/format.h>

#include <thread>

#include "proto/model/contract_limits.h"
#include "tests/bench/service/race.h"
#include "tests/bench/service/served.h"
#include "tests/bench/service/tables.h"

namespace trihit::bench {
namespace {

constexpr int kBursts = 9;
constexpr int kRequestsAClient = 4;

// Each client sends its requests back to back, from a thread of its own.
std::function<void()> Burst(const Served& served, size_t client_count, const Items& items) {
  const auto clients = std::make_shared<std::vector<Client>>();
  while (clients->size() < client_count) {
    clients->push_back(*Client::Create({.servers = served.server.address()}));
  }
  return [clients, &items] {
    std::vector<std::jthread> threads;
    for (const Client& client : *clients) {
      threads.emplace_back([&] {
        Cycle points(items.points);
        for (int i = 0; i < kRequestsAClient; ++i) {
          const Query query{Nearest{points.Next(kMaxItemsPerRequest)}};
          client.Run(kMeshName, query, testing::kPatience).status().CheckOk();
        }
      });
    }
  };
}

}  // namespace

void PrintTwoThreads(const Subject& subject) {
  const Served one(subject.mesh, 1);
  const Served two(subject.mesh, 2);
  const Items items = MakeItems(subject);
  fmt::print(
      "\n## Million points a second: Nearest on {}, with {} points a request\n\n"
      "| Clients | One query thread | Two | Ratio |\n|--:|--:|--:|--:|\n",
      subject.name, kMaxItemsPerRequest);
  for (const size_t clients : {1, 4}) {
    std::vector<Times> times =
        Race({Burst(one, clients, items), Burst(two, clients, items)}, kBursts, 1);
    const auto points = static_cast<double>(clients * kRequestsAClient * kMaxItemsPerRequest);
    const double ratio = times[0].Median() / times[1].Median();
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f}x |\n", clients, points / times[0].Median(),
               points / times[1].Median(), ratio);
  }
}

}  // namespace trihit::bench
