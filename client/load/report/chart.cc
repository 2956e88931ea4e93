#include "client/load/report/chart.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/common/quantities.h"
#include "client/load/run/histogram.h"

namespace trihit::load {
namespace {

constexpr double kWidth = 900;
constexpr double kHeight = 280;
// The edges of the plot within the picture.
constexpr double kLeft = 84;
constexpr double kRight = kWidth - 28;
constexpr double kTop = 10;
constexpr double kBottom = kHeight - 44;

double Place(const Axis& axis, double value, double from, double to) {
  const double first = axis.marks.front().value;
  const double last = axis.marks.back().value;
  value = std::clamp(value, first, last);
  const double share = axis.logarithmic ? std::log(value / first) / std::log(last / first)
                                        : (value - first) / (last - first);
  return from + share * (to - from);
}

std::string ShortNumber(double value) {
  if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
  return value >= 1e4 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

std::string Grid(const Chart& chart) {
  std::string svg;
  for (const auto& [value, label] : chart.x.marks) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4}</text>)",
        Place(chart.x, value, kLeft, kRight), kTop, kBottom, kBottom + 18, EscapeHtml(label));
  }
  for (const auto& [value, label] : chart.y.marks) {
    svg += fmt::format(R"(<path class="grid" d="M{1} {0:.1f}H{2}"/>)"
                       R"(<text class="end" x="{3}" y="{0:.1f}" dy="4">{4}</text>)",
                       Place(chart.y, value, kBottom, kTop), kLeft, kRight, kLeft - 8,
                       EscapeHtml(label));
  }
  svg += fmt::format(R"(<text x="{}" y="{}">{}</text>)", (kLeft + kRight) / 2, kHeight - 6,
                     EscapeHtml(chart.x.title));
  return svg + fmt::format(R"svg(<text transform="translate(12 {}) rotate(-90)">{}</text>)svg",
                           (kTop + kBottom) / 2, EscapeHtml(chart.y.title));
}

std::string Line(const Chart& chart, const Series& series) {
  std::string points;
  for (const auto& [x, y] : series.dots) {
    points += fmt::format("{:.1f},{:.1f} ", Place(chart.x, x, kLeft, kRight),
                          Place(chart.y, y, kBottom, kTop));
  }
  // A line of no length shows as a dot; a single point would not show at all.
  if (series.dots.size() == 1) points += points;
  return fmt::format("<polyline class=\"{}\" points=\"{}\"/>\n", series.css_class, points);
}

}  // namespace

std::string EscapeHtml(std::string_view text) {
  return absl::StrReplaceAll(
      std::string(text),
      {{"<", "&#60;"}, {">", "&#62;"}, {"&", "&#38;"}, {"\"", "&#34;"}, {"'", "&#39;"}});
}

Axis LinearAxis(std::string title, double most) {
  if (!(most > 0)) most = 1;
  const double decade = std::pow(10, std::floor(std::log10(most / 3)));
  const double step = decade * (most > 14 * decade ? 5 : most > 6 * decade ? 2 : 1);
  Axis axis = {.title = std::move(title)};
  for (int i = 0; i <= std::ceil(most / step - 1e-9); ++i) {
    axis.marks.push_back({i * step, ShortNumber(i * step)});
  }
  return axis;
}

Axis LatencyAxis(double least, double most) {
  const auto first = static_cast<int>(std::floor(std::log10(std::max(least, 1e-6))));
  const auto last = static_cast<int>(std::floor(std::log10(std::max(most, 1e-6)))) + 1;
  Axis axis = {.title = "latency", .logarithmic = true};
  for (int power = first; power <= last; ++power) {
    axis.marks.push_back({std::pow(10, power), FormatDuration(FromSeconds(std::pow(10, power)))});
  }
  return axis;
}

std::string RenderChart(const Chart& chart) {
  std::string legend;
  std::string lines;
  for (const Series& series : chart.series) {
    if (series.dots.empty()) continue;
    lines += Line(chart, series);
    if (series.label.empty()) continue;
    legend += fmt::format(R"(<span><i class="{}"></i>{}</span>)", series.css_class,
                          EscapeHtml(series.label));
  }
  return fmt::format(
      "<figure>\n<figcaption><h2>{0}</h2>{1}</figcaption>\n"
      "<svg viewBox=\"0 0 {2} {3}\" role=\"img\" aria-label=\"{0}\">\n{4}\n{5}</svg>\n</figure>\n",
      EscapeHtml(chart.title), legend, kWidth, kHeight, Grid(chart), lines);
}

}  // namespace trihit::load
