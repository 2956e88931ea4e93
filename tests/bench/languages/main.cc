// Times one tick from each language against the C++ client, in alternating rounds.

#include <fmt/format.h>

#include <algorithm>

#include "tests/api/drivers.h"

namespace trihit::bench {
namespace {

using testing::Drivers;

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// As in the drivers, the first half of the ticks is a warm-up.
double TimeClient(const Drivers& drivers) {
  const std::vector<MeshQuery> tick = drivers.Tick();
  std::vector<double> times(Drivers::kTimedTicks);
  for (size_t i = 0; i < 2 * times.size(); ++i) {
    const auto start = std::chrono::steady_clock::now();
    Pending pending = drivers.client().Submit(tick, testing::kPatience);
    pending.Wait().status.CheckOk();
    times[i % times.size()] =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  return Median(times);
}

}  // namespace
}  // namespace trihit::bench

int main() {
  using trihit::bench::Median;
  using trihit::testing::Language;
  const trihit::testing::Drivers drivers;
  fmt::print(
      "# A tick of 4,000 points on the sample level, over loopback\n\n"
      "| From | Median, us | C++ | Times as long |\n|---|--:|--:|--:|\n");
  for (const auto& [name, language] :
       {std::pair{"C", Language::kC}, {"C#", Language::kCsharp}, {"Python", Language::kPython}}) {
    if (language == Language::kCsharp && trihit::testing::CsharpProgram("Driver").empty()) {
      fmt::print("| C# | It needs dotnet | | |\n");
      continue;
    }
    std::vector<double> theirs, ours;
    for (int round = 0; round < 7; ++round) {
      ours.push_back(trihit::bench::TimeClient(drivers));
      theirs.push_back(std::stod(drivers.Run(language, "time").out));
    }
    fmt::print("| {} | {:.0f} | {:.0f} | {:.2f}x |\n", name, Median(theirs), Median(ours),
               Median(theirs) / Median(ours));
  }
}
