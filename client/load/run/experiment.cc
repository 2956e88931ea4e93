#include "client/load/run/experiment.h"

#include <algorithm>

#include "client/common/progress_line.h"
#include "client/common/quantities.h"
#include "client/load/run/capacity_search.h"
#include "client/load/run/run.h"
#include "client/load/run/schedule.h"
#include "proto/base/errors.h"

namespace trihit::load {
namespace {

std::string Describe(const Progress& progress) {
  if (progress.connecting) return "connecting";
  if (progress.ticks.planned == 0) return progress.time < Duration(0) ? "warming up" : "waiting";
  return fmt::format("{:.0f} s, {} on time, p99 {}, {} failed", Seconds(progress.time),
                     FormatPercent(progress.ticks.on_time_share()), FormatDuration(progress.p99),
                     FormatCount(progress.ticks.failed()));
}

uint32_t SearchLimit(const Settings& settings) {
  const Load& load = settings.load;
  const uint32_t max_hits = settings.query.max_hits.value_or(1);
  if (!settings.vary_clients) {
    return std::min<uint64_t>(kMaxPointsPerTick, kMaxPointsOfAllClients / load.clients) / max_hits;
  }
  return std::min<uint64_t>({kMaxClients, kMaxPointsOfAllClients / load.points / max_hits,
                             static_cast<uint64_t>(kMaxRequestsPerSecond / load.rate)});
}

class Experiment {
 public:
  Experiment(Workload workload, const std::atomic<bool>& interrupted, Report& report)
      : workload_(std::move(workload)),
        interrupted_(interrupted),
        report_(report),
        settings_(report.settings) {}

  Status RunOnce() { return AddRun(settings_.load, settings_.query.algorithm(), ""); }

  Status CompareAlgorithms() {
    for (const Algorithm algorithm : kAllAlgorithms) {
      std::get<Locate>(workload_.parts[0].query.query.kind).algorithm = algorithm;
      TRIHIT_RETURN_IF_ERROR(
          AddRun(settings_.load, algorithm, fmt::format("{}: ", AlgorithmName(algorithm))));
      if (report_.interrupted) break;
    }
    return {};
  }

  Status FindCapacity() {
    Load load = settings_.load;
    uint32_t& varied = settings_.vary_clients ? load.clients : load.points;
    CapacitySearch search(varied, SearchLimit(settings_));
    std::optional<size_t> best;
    report_.ceiling = Ceiling::kTester;  // Unless a load fails, the search ends at its own limit.
    while (search.Next() && !report_.interrupted) {
      varied = *search.Next();
      Status ran = AddRun(load, settings_.query.algorithm(),
                          fmt::format("{} x {}: ", load.clients, load.points), MissesAllowed(load));
      if (!ran.ok() && report_.runs.empty()) return ran;
      if (!ran.ok()) AddRefusedRun(load, ran);
      const Run& run = report_.runs.back();
      search.Record(run.carried());
      if (run.carried()) {
        best = report_.runs.size() - 1;
      } else if (!search.doubts()) {
        report_.ceiling = run.verdict.invalid_because ? Ceiling::kTester : Ceiling::kServer;
      }
    }
    if (report_.interrupted) report_.ceiling = Ceiling::kInterrupted;
    report_.headline_index = best.value_or(report_.runs.size() - 1);
    return {};
  }

 private:
  uint64_t MissesAllowed(const Load& load) const {
    const uint64_t planned = Schedule(load).end_tick() * load.clients;
    return planned - Rank(*settings_.thresholds.min_on_time_percent / 100, planned);
  }

  // Stops once the run has missed more than `misses_allowed`, and so can no longer pass.
  Status AddRun(const Load& load, Algorithm algorithm, std::string_view label,
                uint64_t misses_allowed = UINT64_MAX) {
    const auto carry_on = [&](const Progress& progress) {
      if (line_.due()) {
        line_.Show(progress.fraction, fmt::format("{}{}", label, Describe(progress)));
      }
      return !interrupted_ && progress.ticks.missed() <= misses_allowed;
    };
    StatusOr<Measurement> measurement = RunLoad(settings_.connection, workload_, load, carry_on);
    report_.interrupted = interrupted_;
    TRIHIT_RETURN_IF_ERROR(measurement.status());
    AddMeasuredRun(load, algorithm, *std::move(measurement));
    return {};
  }

  // When the server refuses more streams, the search has found its limit, and keeps its results.
  void AddRefusedRun(const Load& load, const Status& why) {
    Measurement nothing = {.stopped_early = true};
    nothing.failures["NOT_CONNECTED"] = {1, why.message()};
    AddMeasuredRun(load, settings_.query.algorithm(), std::move(nothing));
  }

  void AddMeasuredRun(const Load& load, Algorithm algorithm, Measurement measurement) {
    Verdict verdict = Judge(load, settings_.thresholds, measurement);
    report_.runs.push_back({load, algorithm, std::move(measurement), std::move(verdict)});
  }

  Workload workload_;
  const std::atomic<bool>& interrupted_;
  Report& report_;
  const Settings& settings_;
  ProgressLine line_;
};

}  // namespace

Status RunExperiment(Workload workload, const std::atomic<bool>& interrupted, Report& report) {
  Experiment experiment(std::move(workload), interrupted, report);
  if (report.settings.mode == Mode::kFindCapacity) return experiment.FindCapacity();
  if (report.settings.mode == Mode::kCompareAlgorithms) return experiment.CompareAlgorithms();
  return experiment.RunOnce();
}

}  // namespace trihit::load
