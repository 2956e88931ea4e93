// bench_service [--table trips|embree|memory|threads|streams] [MESH_FILE...]
//
// The Embree and memory tables use every mesh, the threads table the terrain, and the others the
// first mesh.

#include <fmt/format.h>

#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "tests/bench/service/bare_grpc.h"
#include "tests/bench/service/tables.h"

int main(int argc, char** argv) {
  namespace bench = trihit::bench;
  bench::TurnOffDeadlockDetection();
  std::set<std::string> tables = {"trips", "embree", "memory", "threads", "streams"};
  std::vector<std::string> files;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (!argument.starts_with('-')) {
      files.push_back(argument);
    } else if (argument == bench::kEchoFlag) {
      bench::ServeEcho(bench::kTickPoints);
    } else if (argument == "--table" && i + 1 < argc && tables.contains(argv[i + 1])) {
      tables = {argv[++i]};
    } else {
      fmt::print(
          stderr,
          "usage: bench_service [--table trips|embree|memory|threads|streams] [MESH_FILE...]\n");
      return 2;
    }
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("# The service, on loopback, with one query thread unless stated\n");
  const std::vector<bench::Subject> subjects = bench::LoadSubjects(files);
  if (tables.contains("trips")) bench::PrintRoundTrips(subjects.front());
  if (tables.contains("embree")) bench::PrintAgainstEmbree(subjects);
  if (tables.contains("memory")) bench::PrintMemory(subjects);
  if (tables.contains("threads")) bench::PrintTwoThreads(subjects.back());
  if (tables.contains("streams")) bench::PrintManyStreams(subjects.front());
  return 0;
}
