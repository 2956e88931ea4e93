// bench_engine [--table queries|hard|sizes|filters|scale|triangle] [--row TEXT] [MESH_FILE...]

#include <fmt/format.h>

#include <cstdio>
#include <string>
#include <vector>

#include "server/search/simd_target.h"
#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/engine/tables.h"

int main(int argc, char** argv) {
  namespace bench = trihit::bench;
  std::string table;
  std::string row;
  std::vector<std::string> files;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (!argument.starts_with('-')) {
      files.push_back(argument);
    } else if ((argument == "--table" || argument == "--row") && i + 1 < argc) {
      (argument == "--table" ? table : row) = argv[++i];
    } else {
      fmt::print(
          stderr,
          "usage: bench_engine [--table queries|hard|sizes|filters|scale|triangle] [--row TEXT] "
          "[MESH_FILE...]\n");
      return 2;
    }
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("# The engine, with {}, against {}\n", trihit::SimdTargetName(),
             bench::DescribeEmbree());
  const auto wanted = [&](std::string_view name) { return table.empty() || table == name; };
  const std::vector<bench::Subject> subjects = bench::LoadSubjects(files);
  if (wanted("queries")) bench::PrintQueryTable(subjects, row);
  if (wanted("hard")) bench::PrintHardInputTable(subjects, row);
  if (wanted("sizes")) bench::PrintSizeTable(subjects);
  if (wanted("filters")) bench::PrintFilterTable(subjects);
  if (wanted("scale")) bench::PrintScaleTable();
  if (wanted("triangle")) bench::PrintTriangleTable();
  return 0;
}
