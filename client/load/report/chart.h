// Line charts as inline SVG, styled by the page's classes.

#ifndef TRIHIT_CLIENT_LOAD_REPORT_CHART_H_
#define TRIHIT_CLIENT_LOAD_REPORT_CHART_H_

#include <string>
#include <string_view>
#include <vector>

namespace trihit::load {

std::string EscapeHtml(std::string_view text);

struct Axis {
  struct Mark {
    double value = 0;
    std::string label;
  };

  std::string title;
  // The axis runs from the first to the last. At least two, rising.
  std::vector<Mark> marks;
  bool logarithmic = false;
};

// From 0 to at least `most`, in round steps.
Axis LinearAxis(std::string title, double most);
// Logarithmic, for values in seconds.
Axis LatencyAxis(double least, double most);

struct Series {
  struct Dot {
    double x = 0;
    double y = 0;
  };

  std::string label;  // Left out of the legend if empty.
  std::string css_class;
  std::vector<Dot> dots;
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

// A <figure> with its title and legend.
std::string RenderChart(const Chart& chart);

}  // namespace trihit::load

#endif  // TRIHIT_CLIENT_LOAD_REPORT_CHART_H_
