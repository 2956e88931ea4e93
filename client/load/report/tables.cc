#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/common/quantities.h"
#include "client/load/report/summary.h"
#include "proto/base/text.h"

namespace trihit::load {
namespace {

std::string FormatRate(double per_second) {
  return per_second < 100 ? fmt::format("{:.3g}", per_second)
                          : FormatCount(std::llround(per_second));
}

std::string PointRate(const Measurement& measured) {
  return FormatRate(measured.PerSecond(measured.tally.answered_points()));
}

// Adds the note that explains a mark to the table.
std::string LatencyCell(const Histogram& latency, double fraction, Table& table) {
  if (latency.count() == 0) return "-";
  if (latency.Supports(fraction)) return FormatDuration(latency.At(fraction));
  table.note = fmt::format("* Too few samples: fewer than {} lie beyond it.", kMinSamplesBeyond);
  return "*" + FormatDuration(latency.At(fraction));
}

Table LatencyTable(const Run& run) {
  Table table = {.header = {"Latency"}};
  for (const Percentile& percentile : kPercentiles) table.header.emplace_back(percentile.label);
  const auto add = [&](const std::string& name, const Histogram& latency) {
    Table::Row row = {name};
    for (const Percentile& p : kPercentiles) row.push_back(LatencyCell(latency, p.fraction, table));
    table.rows.push_back(std::move(row));
  };
  const Measurement& measured = run.measurement;
  if (!run.load.closed_loop) add("from planned send", measured.from_planned_send);
  add("from real send", measured.from_real_send);
  add("in the server", measured.in_server);
  if (!run.load.closed_loop) add("tester's own delay", measured.send_delay);
  return table;
}

Table RateTable(const Run& run) {
  const Load& load = run.load;
  const Measurement& measured = run.measurement;
  Table table = {.header = {"Rate", "requests/s", "points/s"}};
  if (!load.closed_loop) {
    const double requests = load.clients * load.rate;
    table.rows.push_back({"offered", FormatRate(requests), FormatRate(requests * load.points)});
  }
  table.rows.push_back(
      {"achieved", FormatRate(measured.PerSecond(measured.ticks.answered)), PointRate(measured)});
  return table;
}

Table AnswerTable(const Settings& settings, const Tally& tally) {
  Table table = {.header = {"Answers", "points", "hits", "invalid"}};
  if (settings.query.max_hits) table.header.emplace_back("later hits");
  for (const KindShare& part : settings.mix) {
    const Tally::Counts& counts = tally.kinds[static_cast<size_t>(part.kind)];
    table.rows.push_back({std::string(KindName(part.kind)), FormatCount(counts.points),
                          FormatPercent(Share(counts.hits, counts.points)),
                          FormatCount(counts.invalid)});
    if (settings.query.max_hits) table.rows.back().push_back(FormatCount(counts.later_hits));
  }
  if (std::ranges::count(settings.mix, Kind::kMove, &KindShare::kind) > 0) {
    table.note = "A move is a hit if the player stands on the ground at its end.";
  }
  if (settings.verify) {
    if (!table.note.empty()) table.note += ' ';
    table.note += fmt::format("Verified: {} wrong among {}.", FormatCount(tally.wrong),
                              Counted(tally.verified, "planted point"));
  }
  return table;
}

Table RequestTable(const Measurement& measured) {
  Table table = {.header = {"Requests", "count", ""}, .first_text_column = 2};
  table.rows = {{"ok", FormatCount(measured.ticks.answered), ""},
                {"failed", FormatCount(measured.ticks.failed()), ""}};
  for (const auto& [cause, failure] : measured.failures) {
    table.rows.push_back(
        {"  " + cause, FormatCount(failure.count), Printable(failure.first_message)});
  }
  if (measured.from_planned_send.count() > measured.ticks.answered) {
    table.note = "The latencies count a request that was never answered at the time it waited.";
  }
  return table;
}

Table CheckTable(const Verdict& verdict) {
  Table table = {.header = {"Threshold", "limit", "measured", ""}, .first_text_column = 3};
  for (const Check& check : verdict.checks) {
    table.rows.push_back(
        {"--" + check.name, check.limit, check.measured, check.passed ? "passed" : "FAILED"});
  }
  return table;
}

std::string SearchOutcome(const Report& report, const Run& run) {
  if (run.carried()) return &run == &report.headline() ? "carried: the highest" : "carried";
  if (report.interrupted && &run == &report.runs.back()) return "interrupted";
  if (run.verdict.invalid_because) return "invalid: the tester fell behind";
  if (run.measurement.tally.wrong > 0) return "wrong answers";
  const auto& failures = run.measurement.failures;
  if (run.measurement.ticks.planned == 0 && !failures.empty()) {
    return Printable(failures.begin()->second.first_message);
  }
  return run.measurement.stopped_early ? "too slow: stopped early" : "too slow";
}

Table SearchTable(const Report& report) {
  Table table = {.header = {"Search", "clients", "points", "players", "on time", "p99", ""},
                 .first_text_column = 6};
  for (const Run& run : report.runs) {
    const TickCounts& ticks = run.measurement.ticks;
    table.rows.push_back(
        {fmt::format("run {}", table.rows.size() + 1), FormatCount(run.load.clients),
         FormatCount(run.load.points), FormatCount(run.players(report.settings.points_per_player)),
         ticks.planned > 0 ? FormatPercent(ticks.on_time_share()) : "-",
         LatencyCell(run.measurement.from_planned_send, 0.99, table), SearchOutcome(report, run)});
  }
  return table;
}

Table ComparisonTable(const Report& report) {
  const bool closed_loop = report.settings.load.closed_loop;
  Table table = {.header = {"Algorithm", closed_loop ? "points/s" : "on time", "p50", "p99",
                            "server/point", "hits"}};
  if (report.settings.verify) table.header.emplace_back("wrong");
  for (const Run& run : report.runs) {
    const Measurement& measured = run.measurement;
    const Tally::Counts counts = measured.tally.total();
    const double nanoseconds =
        1e9 * measured.in_server.total_seconds() * Share(1, measured.tally.answered_points());
    table.rows.push_back(
        {std::string(AlgorithmName(run.algorithm)),
         closed_loop ? PointRate(measured) : FormatPercent(measured.ticks.on_time_share()),
         LatencyCell(measured.from_planned_send, 0.5, table),
         LatencyCell(measured.from_planned_send, 0.99, table),
         fmt::format("{:.1f} ns", nanoseconds),
         // A closed loop asks about as many points as it can, so only shares are comparable.
         closed_loop ? FormatPercent(Share(counts.hits, counts.points))
                     : FormatCount(counts.hits)});
    if (report.settings.verify) table.rows.back().push_back(FormatCount(measured.tally.wrong));
  }
  return table;
}

}  // namespace

std::vector<Table> Tabulate(const Report& report) {
  const Run& run = report.headline();
  std::vector<Table> tables;
  if (report.settings.mode == Mode::kCompareAlgorithms) tables.push_back(ComparisonTable(report));
  tables.push_back(LatencyTable(run));
  tables.push_back(RateTable(run));
  tables.push_back(AnswerTable(report.settings, run.measurement.tally));
  tables.push_back(RequestTable(run.measurement));
  if (!run.verdict.checks.empty()) tables.push_back(CheckTable(run.verdict));
  if (report.settings.mode == Mode::kFindCapacity) tables.push_back(SearchTable(report));
  return tables;
}

}  // namespace trihit::load
