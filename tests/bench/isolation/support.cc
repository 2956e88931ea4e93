#include "tests/bench/isolation/support.h"

#include <sched.h>

#include <algorithm>

namespace trihit::bench {

void KeepTo(Cpus cpus) {
  static const std::vector<int> allowed = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof(set), &set);
    std::vector<int> found;
    for (int cpu = 0; cpu < CPU_SETSIZE && found.size() < 2; ++cpu) {
      if (CPU_ISSET(cpu, &set)) found.push_back(cpu);
    }
    return found;
  }();
  cpu_set_t set;
  CPU_ZERO(&set);
  if (cpus != Cpus::kSecond) CPU_SET(allowed.front(), &set);
  if (cpus != Cpus::kFirst) CPU_SET(allowed.back(), &set);
  sched_setaffinity(0, sizeof(set), &set);
}

Client Connect(const ServerProcess& server) {
  Client client = *Client::Create({.servers = server.address()});
  client.Connect(kPatience).CheckOk();
  return client;
}

void Ask(const Client& client, const Query& query) {
  client.Run(kMeshName, query, kPatience).status().CheckOk();
}

double Percentile(std::vector<double>& values, size_t per_mille) {
  std::sort(values.begin(), values.end());
  return values[std::min(values.size() * per_mille / 1000, values.size() - 1)];
}

}  // namespace trihit::bench
