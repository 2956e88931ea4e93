// Line charts as inline SVG, styled by the page's classes.

#pragma once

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
  // There are at least two marks, in rising order, and the axis runs from the first to the last.
  std::vector<Mark> marks;
  bool logarithmic = false;
};

// Makes an axis from 0 to at least `most`, in round steps.
Axis LinearAxis(std::string title, double most);
// Makes a logarithmic axis for values in seconds.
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

// Returns a <figure> with its title and legend.
std::string RenderChart(const Chart& chart);

}  // namespace trihit::load
