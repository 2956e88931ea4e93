// Everything that the command line can say. Each command reads its own part.

#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "client/common/query_flags.h"
#include "trihit/client.h"
#include "trihit/formats.h"

namespace trihit::cli {

enum class Format { kTable, kCsv, kJson };
enum class Shade { kHeight, kGroup };
enum class Axis { kX, kY, kZ };

struct PlotOptions {
  Shade shade = Shade::kHeight;
  // The map's longer side, in pixels.
  int size = 900;
  // Everything higher is cut away.
  float below = kUnlimited;
  // Opposite corners of what to show, seen from above.
  std::optional<std::array<Vec2, 2>> region;
};

struct CheckOptions {
  size_t limit = 20;
  std::optional<float> max_gap;
  // Names of check::kFlawNames.
  std::vector<std::string> ignored;
};

struct Arguments {
  // The mesh's name, or the scene's file.
  const std::string& subject() const { return query.scene_file.empty() ? mesh : query.scene_file; }

  // The timeout is short enough to report a silent address within two seconds.
  ClientOptions connection = {.connect_timeout = std::chrono::milliseconds(1500)};
  Format format = Format::kTable;
  std::string mesh;
  std::string output;

  std::vector<std::string> files;
  // Its columns apply to a table of points too.
  ReadOptions read;
  std::optional<Axis> mirror;

  std::optional<Kind> kind;
  QueryFlags query;
  std::vector<std::string> points;
  // "-" is standard input.
  std::string points_file;
  std::chrono::nanoseconds timeout = std::chrono::seconds(30);

  PlotOptions plot;
  CheckOptions check;

  bool fail_on_difference = false;
};

}  // namespace trihit::cli
