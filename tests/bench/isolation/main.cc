// bench_isolation [--table NAME] [MESH_FILE...]
//
// Measures a server on a bad day. The tables of overload and streams use the first mesh.

#include <fmt/format.h>

#include <cstdio>
#include <functional>

#include "tests/bench/isolation/support.h"

int main(int argc, char** argv) {
  namespace bench = trihit::bench;
  const bool names_table = argc >= 3 && argv[1] == std::string_view("--table");
  const int first_file = names_table ? 3 : 1;
  const auto subject = [&] {
    return first_file < argc ? bench::LoadSubject(argv[first_file]) : bench::TerrainSubject();
  };
  const std::pair<std::string_view, std::function<void()>> tables[] = {
      {"overload", [&] { bench::PrintOverload(subject()); }},
      {"streams", [&] { bench::PrintStreamCounts(subject()); }},
      {"neighbours", bench::PrintNeighbours},
      {"costly", bench::PrintCostlyNeighbours},
      {"metrics", bench::PrintMetricsCost}};
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  bench::KeepTo(bench::Cpus::kBoth);
  bool printed = false;
  for (const auto& [name, print] : tables) {
    if (names_table && name != argv[2]) continue;
    if (!std::exchange(printed, true))
      fmt::print("# Isolation, with the server and all its clients on two CPUs\n");
    print();
  }
  if (!printed)
    fmt::print(stderr, "The tables are overload, streams, neighbours, costly and metrics.\n");
  return printed ? 0 : 2;
}
