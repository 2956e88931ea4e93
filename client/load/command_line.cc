#include "client/load/command_line.h"

#include <sched.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "client/common/exit_status.h"
#include "client/common/flags.h"
#include "client/common/quantities.h"
#include "proto/base/ascii.h"
#include "proto/base/duration.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit::load {
namespace {

constexpr double kDefaultCapacityTarget = 99;  // Percent of ticks on time.

constexpr const char* kFooter =
    R"(Lengths that you leave out follow the mesh's size: --half-thickness and --step-up are 0.2% of
its diagonal. For sweep and move, sizes are a human's: --radius 0.4 --height 1.8 --step-up 0.5.
If the mesh is not in metres, give --height, and the other sizes and the players' speed follow it.

Examples:
  trihit-load --mesh keep --kind move --clients 8 --points 500 --budget 4ms
  trihit-load --mesh keep --kind ground --clients 8 --points 500 --budget 2ms --html report.html
  trihit-load --mesh keep --kind ground=1,raycast=3 --points-per-player 4 --find-capacity
  trihit-load --scene level.json --moving 20 --kind move,raycast --max-hits 4 --verify
  trihit-load --mesh keep --verify --max-p99 2ms --json report.json

Exit status: 0 done, 1 could not run or nothing was answered, 2 wrong usage, 3 a threshold failed
or an answer was wrong, 4 a threshold failed but the run is invalid, 130 interrupted.)";

auto Number(double least, double most, std::string_view optional_unit = "") {
  return [=](std::string_view text) -> StatusOr<double> {
    if (text.ends_with(optional_unit)) text.remove_suffix(optional_unit.size());
    StatusOr<double> number = ParseNumber<double>(text);
    if (!number.ok() || (*number >= least && *number <= most)) return number;
    return InvalidArgument("{} is not from {} to {}", *number, least, most);
  };
}

auto Choice(std::string_view for_false, std::string_view for_true) {
  return [=](std::string_view text) -> StatusOr<bool> {
    if (text == for_false || text == for_true) return text == for_true;
    return InvalidArgument("{} is neither {} nor {}", Quoted(text), for_false, for_true);
  };
}

uint32_t DefaultThreads() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof(cpus), &cpus) != 0) return 1;
  // Each of --threads is a pair of threads, and the server may be on this machine too.
  return std::max(1, CPU_COUNT(&cpus) / 4);
}

void AddLoadFlags(CLI::App& app, Settings& settings) {
  Load& load = settings.load;
  app.option_defaults()->group("Load");
  AddParsedFlag(app, "--clients", "N", "Game servers, each on its own connection (default: 4)",
                ParseInto(load.clients, WholeNumber(1, kMaxClients)));
  AddParsedFlag(app, "--rate", "HZ", "Ticks a second of each client (default: 60)",
                ParseInto(load.rate, Number(0.01, 1e6, "Hz")));
  AddParsedFlag(app, "--points", "N", "Points and segments in each tick's request (default: 256)",
                ParseInto(load.points, WholeNumber(1, kMaxPointsPerTick)));
  AddParsedFlag(app, "--points-per-player", "N", "For reporting points as players (default: 1)",
                ParseInto(settings.points_per_player, WholeNumber(1, kMaxPointsPerTick)));
  AddParsedFlag(app, "--phase", "spread|aligned", "Clients tick evenly apart (default), or at once",
                ParseInto(load.aligned, Choice("spread", "aligned")));
  AddDurationFlag(app, "--duration", "How long to measure", load.duration);
  AddDurationFlag(app, "--warmup", "How long to run before measuring", load.warmup);
  AddDurationFlag(app, "--budget", "A later answer misses its tick (default: one tick)",
                  load.budget);
  AddDurationFlag(app, "--timeout", "How long to wait for a late answer", load.timeout);
  AddParsedFlag(app, "--threads", "N",
                "Pairs of sending and receiving threads (default: a quarter of the CPUs)",
                ParseInto(load.threads, WholeNumber(1, 256)));
}

void AddPointFlags(CLI::App& app, Settings& settings) {
  app.option_defaults()->group("Points");
  app.add_option("--mesh", settings.mesh, "The mesh to ask (default: the server's only one)")
      ->type_name("NAME");
  const std::vector<std::string_view> kinds = KindNames();
  AddParsedFlag(app, "--kind", "KIND[=WEIGHT],...",
                fmt::format("{} (default), {}, or a weighted mix", kinds[0],
                            fmt::join(kinds.begin() + 1, kinds.end(), ", ")),
                ParseInto(settings.mix, ParseMix));
  AddParsedFlag(app, "--seed", "N", "The same seed draws the same points (default: 1)",
                ParseInto(settings.seed, WholeNumber(0, UINT64_MAX)));
  CLI::Option* scatter =
      AddParsedFlag(app, "--scatter", "LENGTH",
                    "How far points stray from the surface (default: 0.4% of its size)",
                    ParseInto(settings.scatter, Number(0, kMaxCoordinate)));
  CLI::Option* length = AddParsedFlag(
      app, "--segment-length", "LENGTH", "For raycast and sweep (default: 10% of its size)",
      ParseInto(settings.segment_length, Number(0, kMaxCoordinate)));
  app.add_option("--replay", settings.replay_file,
                 "Send this table's points, over and over; - is standard input")
      ->type_name("FILE")
      ->excludes(scatter, length);
  AddColumnsFlag(app, settings.replay_columns);
  app.add_flag("--verify", settings.verify,
               "Include points whose answers are known, and check them");
}

void AddModeFlags(CLI::App& app, Settings& settings) {
  app.option_defaults()->group("Other measurements");
  CLI::Option* closed = app.add_flag("--closed-loop", settings.load.closed_loop,
                                     "Measure peak throughput: send whenever an answer arrives");
  CLI::Option* search = app.add_flag_callback(
      "--find-capacity", [&] { settings.mode = Mode::kFindCapacity; },
      "Search for the highest load that meets --budget on 99% of ticks, or on --min-on-time");
  search->excludes(closed);
  AddParsedFlag(app, "--vary", "points|clients", "What that search changes (default: points)",
                ParseInto(settings.vary_clients, Choice("points", "clients")))
      ->needs(search);
  app.add_flag("--compare-algorithms", settings.query.all_algorithms,
               "Run locate's four algorithms in turn, on the same points");
}

void AddReportFlags(CLI::App& app, Settings& settings) {
  Thresholds& thresholds = settings.thresholds;
  app.option_defaults()->group("Thresholds");
  for (size_t i = 0; i < kPercentiles.size(); ++i) {
    const Percentile& percentile = kPercentiles[i];
    AddParsedFlag(app, fmt::format("--{}", ThresholdName(percentile)), "TIME",
                  fmt::format("Fail if the {} latency is higher", percentile.label),
                  ParseInto(thresholds.max_latency[i], ParseDuration));
  }
  AddParsedFlag(app, "--min-on-time", "PERCENT", "Fail if fewer ticks meet the budget",
                ParseInto(thresholds.min_on_time_percent, Number(1, 100, "%")));
  AddParsedFlag(app, "--max-missed-run", "N", "Fail if a client misses more ticks in a row",
                ParseInto(thresholds.max_missed_run, WholeNumber(0, UINT32_MAX)));
  AddParsedFlag(app, "--max-failed", "N", "Fail if more requests get no answer",
                ParseInto(thresholds.max_failed, WholeNumber(0, UINT32_MAX)));
  app.option_defaults()->group("Reports");
  app.add_option("--json", settings.json_file, "Also write JSON; - for standard output")
      ->type_name("FILE");
  app.add_option("--html", settings.html_file, "Also write a page with charts")->type_name("FILE");
}

Status CheckLoad(const Load& load, uint64_t max_hits) {
  if (load.duration <= Duration(0) || load.timeout <= Duration(0) || load.budget <= Duration(0)) {
    return InvalidArgument("--duration, --timeout and --budget must each be more than 0");
  }
  if (load.budget > load.timeout) {
    return InvalidArgument("--budget is {}; raise --timeout from {} to at least that",
                           FormatDuration(load.budget), FormatDuration(load.timeout));
  }
  if (!load.closed_loop && load.rate * Seconds(load.duration) < 0.5) {
    return InvalidArgument("--duration {} holds no tick at --rate {}; raise either",
                           FormatDuration(load.duration), load.rate);
  }
  if (load.clients * load.rate > kMaxRequestsPerSecond) {
    return InvalidArgument("--clients times --rate is over the limit of {} requests a second",
                           FormatCount(kMaxRequestsPerSecond));
  }
  if (uint64_t{load.clients} * load.points > kMaxPointsOfAllClients) {
    return InvalidArgument("--clients times --points is over the limit of {}",
                           FormatCount(kMaxPointsOfAllClients));
  }
  if (load.points * max_hits > kMaxPointsPerTick ||
      load.points * max_hits * load.clients > kMaxPointsOfAllClients) {
    return InvalidArgument(
        "--points times --max-hits is over the limit of {} for one client, or {} for all",
        FormatCount(kMaxPointsPerTick), FormatCount(kMaxPointsOfAllClients));
  }
  return {};
}

// Whether `flag` is one of the kind's own, rather than one that all kinds share.
bool IsFlagOf(Kind kind, std::string_view flag) {
  bool found = flag == "--segment-length" && TakesSegmentLength(kind);
  ForEachParameter(
      kKindDefaults[static_cast<size_t>(kind)],
      [&](const ParameterInfo& parameter, const auto&) { found |= FlagOf(parameter) == flag; });
  return found;
}

// Ignoring a flag of a kind that is not in the mix would measure something that was not meant.
Status CheckFlagsApply(const CLI::App& app, const std::vector<KindShare>& mix) {
  for (const CLI::Option* option : app.parse_order()) {
    const std::string flag = option->get_name();
    std::vector<std::string_view> owners;
    for (const Kind kind : kAllKinds) {
      if (IsFlagOf(kind, flag)) owners.push_back(KindName(kind));
    }
    const auto takes_it = [&](const KindShare& part) { return IsFlagOf(part.kind, flag); };
    // Move has a parameter of that name, but for the other kinds it is a filter.
    if (flag == "--max-slope") continue;
    if (owners.empty() || std::ranges::any_of(mix, takes_it)) continue;
    return InvalidArgument("{} is for {}; add {} to --kind, or leave it out", flag,
                           JoinWords(owners, "and"), owners[0]);
  }
  return {};
}

// Fills in and checks the settings that depend on more than one flag.
Status Complete(const CLI::App& app, Settings& settings) {
  Load& load = settings.load;
  if (app.count("--budget") == 0) load.budget = std::min(FromSeconds(1 / load.rate), load.timeout);
  if (app.count("--threads") == 0) load.threads = DefaultThreads();
  if (app.count("--compare-algorithms") > 0 && app.count("--algorithm") > 0) {
    return InvalidArgument("--compare-algorithms runs every algorithm; leave out --algorithm");
  }
  if (settings.query.all_algorithms) {
    if (settings.mode == Mode::kFindCapacity) {
      return InvalidArgument("--find-capacity takes one algorithm at a time");
    }
    if (settings.mix.size() > 1 || settings.mix[0].kind != Kind::kLocate) {
      return InvalidArgument("only locate has algorithms to compare; leave out --kind");
    }
    settings.mode = Mode::kCompareAlgorithms;
  }
  if (settings.mode == Mode::kFindCapacity && !settings.thresholds.min_on_time_percent) {
    settings.thresholds.min_on_time_percent = kDefaultCapacityTarget;
  }
  const auto filters_by_slope = [](const KindShare& part) {
    return InfoOf(part.kind).takes_slope_filter;
  };
  if (std::ranges::count(settings.mix, Kind::kMove, &KindShare::kind) > 0 &&
      std::ranges::none_of(settings.mix, filters_by_slope)) {
    settings.query.filter.max_slope_degrees.reset();
  }
  // An answer that never came is not verified.
  if (settings.verify && !settings.thresholds.max_failed) settings.thresholds.max_failed = 0;
  TRIHIT_RETURN_IF_ERROR(CheckFlagsApply(app, settings.mix));
  const uint32_t max_hits = settings.query.max_hits.value_or(1);
  if (max_hits > 1 && settings.mix.size() == 1 && settings.mix[0].kind == Kind::kMove)
    return InvalidArgument("a move has one end; add another kind, or leave out --max-hits");
  if (max_hits > 1 && app.count("--any-hit") > 0)
    return InvalidArgument("--any-hit stops at one hit; leave it out, or --max-hits");
  return CheckLoad(load, max_hits);
}

}  // namespace

StatusOr<std::vector<KindShare>> ParseMix(std::string_view text) {
  std::vector<KindShare> mix;
  double total = 0;
  for (const std::string_view item : SplitList(text)) {
    const std::string_view name = item.substr(0, item.find('='));
    const std::optional<Kind> kind = ParseKind(name);
    if (!kind) {
      return InvalidArgument("{} is none of {}", Quoted(name), JoinWords(KindNames(), "and"));
    }
    if (std::ranges::count(mix, *kind, &KindShare::kind) > 0) {
      return InvalidArgument("{} is named twice", name);
    }
    const StatusOr<double> weight =
        name == item ? 1.0 : Number(0, 1e9, "%")(item.substr(name.size() + 1));
    TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("the weight of {}", name), weight.status()));
    if (*weight > 0) mix.push_back({*kind, *weight});
    total += *weight;
  }
  if (mix.empty()) return InvalidArgument("name at least one kind, with a weight above 0");
  for (KindShare& part : mix) part.share /= total;
  return mix;
}

std::optional<int> ReadCommandLine(int argc, const char* const* argv, Settings& settings) {
  CLI::App app("Finds out how many players a trihit server carries inside your tick.",
               "trihit-load");
  app.footer(kFooter);
  AddLoadFlags(app, settings);
  AddPointFlags(app, settings);
  // NaN marks the half axis as left out, since 0,0,0 asks for a sphere.
  std::get<Sweep>(settings.query.Of(Kind::kSweep)).half_axis = kNoVector;
  AddQueryFlags(app, kAllKinds, settings.query);
  CLI::Option* scene = app.get_option("--scene")->excludes("--mesh")->group("Points");
  AddParsedFlag(app, "--moving", "PERCENT",
                "The share of the scene's instances that move each tick",
                ParseInto(settings.moving_percent, Number(0, 100, "%")))
      ->needs(scene);
  AddModeFlags(app, settings);
  AddReportFlags(app, settings);
  AddConnectionFlags(app, settings.connection);
  app.option_defaults()->group("Options");
  if (const std::optional<int> status = ParseCommandLine(app, argc, argv)) return status;
  const Status completed = Complete(app, settings);
  if (!completed.ok()) return ReportUsageError(completed.message());
  return std::nullopt;
}

}  // namespace trihit::load
