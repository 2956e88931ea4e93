#include "client/load/report/summary.h"

#include <fmt/format.h>

#include <cmath>

#include "client/common/quantities.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit::load {
namespace {

std::string RunLabel(const Report& report, const Run& run) {
  if (report.settings.mode != Mode::kCompareAlgorithms) return "";
  return fmt::format(" ({})", AlgorithmName(run.algorithm));
}

void AddAlerts(const Report& report, const Run& run, std::vector<std::string>& alerts) {
  const std::string label = RunLabel(report, run);
  if (run.verdict.invalid_because) {
    alerts.push_back(fmt::format(
        "INVALID RUN{}: {}. Give it more CPUs and --threads, fewer clients, or a quieter machine.",
        label, *run.verdict.invalid_because));
  }
  for (const Check& check : run.verdict.checks) {
    if (check.passed) continue;
    alerts.push_back(fmt::format("FAILED{}: --{} {}; measured {}.", label, check.name, check.limit,
                                 check.measured));
  }
}

std::vector<std::string> Alerts(const Report& report) {
  std::vector<std::string> alerts;
  if (report.interrupted) alerts.emplace_back("INTERRUPTED: this report is partial.");
  for (const Run& run : report.runs) {
    if (report.settings.mode != Mode::kFindCapacity || &run == &report.headline()) {
      AddAlerts(report, run, alerts);
    }
    if (const Tally& tally = run.measurement.tally; tally.wrong > 0) {
      alerts.push_back(fmt::format("WRONG ANSWERS{}: {} of {}. The first: {}.",
                                   RunLabel(report, run), FormatCount(tally.wrong),
                                   Counted(tally.verified, "planted point"), tally.first_wrong));
    }
  }
  return alerts;
}

std::string CapacityLine(const Report& report) {
  const Run& run = report.headline();
  if (!run.carried()) return "No load that was tried met the target. The last one follows.";
  const char* caveat = report.ceiling == Ceiling::kServer ? ""
                       : report.ceiling == Ceiling::kTester
                           ? " The tester reached its limit before the server did."
                           : " The search was not finished.";
  return fmt::format("Capacity: {}{} at {} Hz.{}", *caveat == '\0' ? "" : "at least ",
                     Counted(run.players(report.settings.points_per_player), "player"),
                     run.load.rate, caveat);
}

std::vector<std::string> Headline(const Report& report) {
  const Run& run = report.headline();
  const Measurement& measured = run.measurement;
  std::vector<std::string> lines;
  if (report.settings.mode == Mode::kFindCapacity) lines.push_back(CapacityLine(report));
  if (measured.ticks.planned == 0) {
    lines.emplace_back("Nothing was measured.");
  } else if (run.load.closed_loop) {
    lines.push_back(fmt::format(
        "Closed loop{}: a peak throughput of {} points a second.", RunLabel(report, run),
        FormatCount(std::llround(measured.PerSecond(measured.tally.answered_points())))));
    lines.emplace_back("Each client waited for its answer, so a game would see longer latencies.");
  } else {
    lines.push_back(fmt::format("{} of ticks were answered within {}{}.",
                                FormatPercent(measured.ticks.on_time_share()),
                                FormatDuration(run.load.budget), RunLabel(report, run)));
    lines.push_back(fmt::format(
        "{} of {} missed; the longest run of misses was {}.", FormatCount(measured.ticks.missed()),
        FormatCount(measured.ticks.planned), Counted(measured.longest_missed_run, "tick")));
    if (measured.missed_by_tester > 0) {
      lines.push_back(fmt::format("The tester's own late sends account for {} of the misses.",
                                  FormatCount(measured.missed_by_tester)));
    }
  }
  return lines;
}

std::string DescribeLoad(const Run& run, uint32_t points_per_player) {
  const Load& load = run.load;
  if (load.closed_loop) {
    return fmt::format("closed loop, {} x {}", Counted(load.clients, "client"),
                       Counted(load.points, "point"));
  }
  return fmt::format("{} x {} Hz x {}, {} ({} at {} each)", Counted(load.clients, "client"),
                     load.rate, Counted(load.points, "point"), load.aligned ? "aligned" : "spread",
                     Counted(run.players(points_per_player), "player"),
                     Counted(points_per_player, "point"));
}

// Each DescribeParameter returns the flag that sets the value, or nothing for a default.

std::string DescribeParameter(const ParameterInfo& parameter, float value, const Report&) {
  if (value == kUnlimited && parameter.if_missing.empty()) return "";
  return fmt::format(" {} {:.3g}", FlagOf(parameter), value);
}

std::string DescribeParameter(const ParameterInfo& parameter, std::optional<float> value,
                              const Report& report) {
  return value ? DescribeParameter(parameter, *value, report) : "";
}

std::string DescribeParameter(const ParameterInfo& parameter, Vec3 value, const Report&) {
  if (value == Vec3()) return "";
  return fmt::format(" {} {:.3g},{:.3g},{:.3g}", FlagOf(parameter), value.x, value.y, value.z);
}

std::string DescribeParameter(const ParameterInfo& parameter, bool value, const Report&) {
  return value ? " " + FlagOf(parameter) : "";
}

std::string DescribeParameter(const ParameterInfo& parameter, Algorithm value,
                              const Report& report) {
  if (value == Algorithm::kDefault) value = report.server.default_algorithm;
  return fmt::format(" {} {}", FlagOf(parameter),
                     report.settings.query.all_algorithms ? "all" : AlgorithmName(value));
}

std::string DescribeParameters(Kind kind, const Report& report) {
  std::string text;
  ForEachParameter(report.settings.query.Of(kind),
                   [&](const ParameterInfo& parameter, const auto& value) {
                     text += DescribeParameter(parameter, value, report);
                   });
  if (const auto max_hits = report.settings.query.max_hits; max_hits && kind != Kind::kMove) {
    text += fmt::format(" --max-hits {}", *max_hits);
  }
  if (const auto length = report.settings.segment_length; length && TakesSegmentLength(kind)) {
    text += fmt::format(" --segment-length {:.3g}", *length);
  }
  return text;
}

std::string DescribeFilter(const Filter& filter) {
  std::string text;
  for (const std::string& name : filter.only_groups) text += " --only-group " + Quoted(name);
  for (const std::string& name : filter.skip_groups) text += " --skip-group " + Quoted(name);
  for (const uint32_t instance : filter.skip_instances)
    text += fmt::format(" --skip-instance {}", instance);
  if (filter.max_slope_degrees) text += fmt::format(" --max-slope {}", *filter.max_slope_degrees);
  return text;
}

Table::Row DescribeSubject(const Report& report) {
  const std::string triangles = Counted(report.mesh.triangle_count, "triangle");
  if (const std::optional<SceneCounts>& scene = report.scene) {
    return {"Scene",
            fmt::format("{}, {} ({} moving) in {}, {}", Printable(report.settings.query.scene_file),
                        Counted(scene->instances, "instance"), FormatCount(scene->moving),
                        Counted(scene->placements, "placement"), triangles)};
  }
  return {"Mesh", fmt::format("{}, {}, version {}", Printable(report.settings.mesh), triangles,
                              FormatVersion(report.mesh.version))};
}

std::vector<Table::Row> Setup(const Report& report) {
  const Settings& settings = report.settings;
  const Run& run = report.headline();
  const std::string warmup = run.load.warmup > Duration(0)
                                 ? FormatDuration(run.load.warmup) + " of warm-up"
                                 : "no warm-up";
  std::vector<Table::Row> rows = {
      {"Load", DescribeLoad(run, settings.points_per_player)},
      {"Time", fmt::format("{}, after {}", FormatDuration(run.measurement.span), warmup)}};
  for (const KindShare& part : settings.mix) {
    rows.push_back({&part == settings.mix.data() ? "Queries" : "",
                    fmt::format("{} {}{}", FormatPercent(part.share), KindName(part.kind),
                                DescribeParameters(part.kind, report))});
  }
  if (const std::string filter = DescribeFilter(settings.query.filter); !filter.empty()) {
    rows.push_back({"Filter", filter.substr(1)});
  }
  rows.push_back({"Points", settings.replay_file.empty()
                                ? fmt::format("drawn from the {} with seed {}",
                                              report.scene ? "scene" : "mesh", settings.seed)
                                : "replayed from " + Printable(settings.replay_file)});
  rows.push_back(DescribeSubject(report));
  rows.push_back(
      {"Server",
       Printable(fmt::format("{}: {}release {}, {}, {}", settings.connection.servers,
                             report.replicas > 1 ? Counted(report.replicas, "replica") + ", " : "",
                             report.server.release, Counted(report.server.query_threads, "thread"),
                             report.server.simd_target))});
  return rows;
}

}  // namespace

Summary Summarize(const Report& report) {
  return {Alerts(report), Headline(report), Setup(report), Tabulate(report)};
}

}  // namespace trihit::load
