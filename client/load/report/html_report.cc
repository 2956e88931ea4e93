#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/load/report/chart.h"
#include "client/load/report/report.h"
#include "client/load/report/summary.h"
#include "proto/base/release.h"
#include "proto/base/text.h"

namespace trihit::load {
namespace {

// The lines' colours can be told apart with any kind of colour vision.
constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --ink: #1b2430; --soft: #5c6877; --rule: #dfe4ea; --page: #fff }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #9aa6b5; --rule: #313a47; --page: #151a21 }
}
body { max-width: 900px; margin: 32px auto; padding: 0 16px; font: 15px/1.45 system-ui, sans-serif;
  color: var(--ink); background: var(--page) }
h1 { font-size: 28px; line-height: 1.2; margin: 4px 0 }
h2 { font-size: 17px; margin: 0 auto 0 0 }
p { margin: 4px 0; overflow-wrap: anywhere }
.soft, figcaption span, .setup td:first-child { color: var(--soft) }
.alert { margin: 10px 0; padding: 8px 12px; border-left: 4px solid #d55e00; background: #d55e0020 }
.tables { display: flex; flex-wrap: wrap; gap: 0 48px }
section { margin-top: 22px; max-width: 100%; overflow-x: auto; flex-grow: 1 }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 3px 0 3px 18px; text-align: left; vertical-align: top }
th:first-child, td:first-child { padding-left: 0; white-space: pre }
th { border-bottom: 1px solid var(--rule) }
.number { text-align: right; white-space: nowrap }
/* On a narrow screen the table scrolls, rather than putting each word on a line. */
.figures td:last-child:not(.number, :empty) { min-width: 16em }
.setup table { width: auto }
figure { margin: 28px 0 0 }
figcaption { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: baseline; font-size: 13px }
figcaption i { display: inline-block; width: 18px; margin: 0 6px 3px 0; border-top: 3px solid }
svg text { font-size: 12px; fill: var(--soft); text-anchor: middle }
svg .end { text-anchor: end }
.grid { stroke: var(--rule) }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round;
  stroke-linecap: round }
.line0 { color: #1f7fc4 } .line1 { color: #e69f00 } .line2 { color: #009e73 }
.line3 { color: #cc79a7 } .limit { color: var(--soft) }
polyline.limit { stroke-width: 1.5; stroke-dasharray: 6 6 }
i.limit { border-top: 2px dashed }
polyline.unsure { stroke-dasharray: 1 5 }
i.unsure { border-top-style: dotted }
)css";

constexpr int kDotsPerNine = 24;

std::string TableHtml(const Table& table, std::string_view css_class = "figures") {
  const auto row_html = [&](const Table::Row& row, std::string_view tag) {
    std::string html = "<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, table.IsNumeric(i) ? " class=\"number\"" : "",
                          EscapeHtml(row[i]));
    }
    return html + "</tr>\n";
  };
  std::string rows = table.header.empty() ? "" : row_html(table.header, "th");
  for (const Table::Row& row : table.rows) rows += row_html(row, "td");
  return fmt::format(
      "<section class=\"{}\"><table>\n{}</table><p class=\"soft\">{}</p></section>\n", css_class,
      rows, EscapeHtml(table.note));
}

void AddLevel(Chart& chart, std::string label, double y) {
  chart.series.push_back({std::move(label), "limit", {{0, y}, {chart.x.marks.back().value, y}}});
}

// Adds the budget, and an axis that holds every line.
std::string RenderLatencyChart(Chart chart, const Load& load) {
  if (!load.closed_loop) AddLevel(chart, "budget", Seconds(load.budget));
  double least = INFINITY;
  double most = 0;
  for (const Series& series : chart.series) {
    for (const auto& [x, y] : series.dots) {
      least = std::min(least, y);
      most = std::max(most, y);
    }
  }
  chart.y = LatencyAxis(std::min(least, most), most);
  return RenderChart(chart);
}

// On the x axis, 1 is p90, 2 is p99, and so on, which gives the tail room.
std::string PercentileChart(const Report& report) {
  const Run& run = report.headline();
  Chart chart = {.title = "Latency by percentile", .x = {"percentile", {{0, "0%"}}}};
  const double most_nines = std::log10(run.measurement.ticks.planned + 1.0);
  for (int nines = 1; nines <= std::ceil(most_nines); ++nines) {
    chart.x.marks.push_back({1.0 * nines, fmt::format("{:.{}f}%", 100 - std::pow(10, 2 - nines),
                                                      std::max(nines - 2, 0))});
  }
  int color = 0;
  const auto add = [&](std::string_view label, const Histogram& latency) {
    Series sure = {std::string(label), fmt::format("line{}", color++)};
    Series unsure = {"", sure.css_class + " unsure"};
    for (int i = 0; latency.count() > 0 && i <= std::ceil(most_nines * kDotsPerNine); ++i) {
      const double nines = 1.0 * i / kDotsPerNine;
      const double fraction = 1 - std::pow(10, -nines);
      (latency.Supports(fraction) ? sure : unsure)
          .dots.push_back({nines, Seconds(latency.At(fraction))});
    }
    if (sure.dots.empty()) unsure.label = label;
    if (!sure.dots.empty()) unsure.dots.insert(unsure.dots.begin(), sure.dots.back());
    // The series that is added first matters most, so it is drawn last, on top of the others.
    chart.series.insert(chart.series.begin(), {sure, unsure});
  };
  if (report.settings.mode == Mode::kCompareAlgorithms) {
    for (const Run& each : report.runs) {
      add(AlgorithmName(each.algorithm), each.measurement.from_planned_send);
    }
  } else {
    if (!run.load.closed_loop) add("from planned send", run.measurement.from_planned_send);
    add("from real send", run.measurement.from_real_send);
    add("in the server", run.measurement.in_server);
  }
  chart.x.title += " (dotted where samples are too few)";
  return RenderLatencyChart(std::move(chart), run.load);
}

double Middle(const Slice& slice) { return Seconds(slice.start + slice.length / 2); }

std::string LatencyOverTimeChart(const Run& run) {
  Series p50 = {"p50", "line0"};
  Series p99 = {"p99", "line1"};
  Series max = {"max", "line3"};
  for (const Slice& slice : run.measurement.timeline) {
    if (slice.timed == 0) continue;
    p50.dots.push_back({Middle(slice), Seconds(slice.p50)});
    // With fewer than 100 samples, p99 would only repeat the maximum.
    if (slice.timed >= 100) p99.dots.push_back({Middle(slice), Seconds(slice.p99)});
    max.dots.push_back({Middle(slice), Seconds(slice.max)});
  }
  return RenderLatencyChart(
      {.title = "Latency over time",
       .x = LinearAxis("seconds, at the planned send", Seconds(run.measurement.span)),
       .series = {max, p99, p50}},
      run.load);
}

std::string ThroughputChart(const Run& run) {
  const double offered =
      run.load.closed_loop ? 0 : run.load.clients * run.load.rate * run.load.points;
  Series achieved = {"achieved", "line2"};
  double most = offered;
  for (const Slice& slice : run.measurement.timeline) {
    achieved.dots.push_back({Middle(slice), slice.points_per_second()});
    most = std::max(most, slice.points_per_second());
  }
  Chart chart = {"Throughput over time",
                 LinearAxis("seconds, at the answer", Seconds(run.measurement.span)),
                 LinearAxis("points a second", 1.05 * most),
                 {achieved}};
  if (offered > 0) AddLevel(chart, "offered", offered);
  return RenderChart(chart);
}

}  // namespace

std::string RenderHtml(const Report& report) {
  const Summary summary = Summarize(report);
  std::string html = fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>trihit-load: {}</title>\n<style>{}</style>\n"
      "<p class=\"soft\">trihit-load {}, {}</p>\n",
      EscapeHtml(Printable(report.scene ? report.settings.query.scene_file : report.settings.mesh)),
      kStyle, Release(), report.started_at);
  for (const std::string& alert : summary.alerts) {
    html += fmt::format("<p class=\"alert\">{}</p>\n", EscapeHtml(alert));
  }
  for (const std::string& line : summary.headline) {
    html += fmt::format("<{0}>{1}</{0}>\n", &line == summary.headline.data() ? "h1" : "p",
                        EscapeHtml(line));
  }
  html += TableHtml({.rows = summary.setup, .first_text_column = 1}, "setup");
  html += "<div class=\"tables\">\n";
  for (const Table& table : summary.tables) html += TableHtml(table);
  html += "</div>\n";
  if (const Run& run = report.headline(); run.measurement.ticks.planned > 0) {
    html += PercentileChart(report) + LatencyOverTimeChart(run) + ThroughputChart(run);
  }
  return html + "</html>\n";
}

}  // namespace trihit::load
