#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "client/formats/mesh/grouping.h"
#include "client/formats/text/number_reader.h"
#include "trihit/formats.h"

namespace trihit::formats {

// Collects what a reader finds, and applies the options and limits that all formats share. Its
// errors give the cause, and the reader adds the place.
class MeshBuilder {
 public:
  // Puts the reader's present place in front of a problem.
  using Placer = std::function<Status(const Status&)>;

  explicit MeshBuilder(const ReadOptions& options) : options_(options), groups_(options, mesh_) {}
  MeshBuilder(const MeshBuilder&) = delete;
  MeshBuilder& operator=(const MeshBuilder&) = delete;

  const ReadOptions& options() const { return options_; }
  Grouping& groups() { return groups_; }

  // From now on, a bad vertex that no face uses, or a face with under three corners, is a warning.
  void TolerateBlemishes(Placer here) { here_ = std::move(here); }

  // Every coordinate that was text passes through this. Without an origin it is rounded before it
  // is scaled, since stored versions depend on that.
  double FromText(double coordinate) { return options_.origin ? coordinate : Round(coordinate); }

  Status AddVertex(double x, double y, double z);
  size_t vertex_count() const { return mesh_.vertices.size(); }

  // Each corner must be below vertex_count().
  Status AddFace(std::span<const uint32_t> corners);
  Status AddStrip(std::span<const uint32_t> corners);

  // The faces that follow were mirrored, so they are turned around to face outward again.
  void SetMirrored(bool mirrored) { mirrored_ = mirrored; }

  // For a file that knows its up axis. ReadOptions::up_axis overrules it.
  void SetUpAxis(UpAxis up_axis) { stored_up_axis_ = up_axis; }

  void Warn(std::string_view warning) const;
  NumberReader MakeNumberReader() const { return NumberReader(options_.on_warning); }

  StatusOr<Mesh> Finish() &&;

 private:
  float Round(double coordinate);
  Status AddBadVertex(double x, double y, double z);
  Status CheckCorners(std::span<const uint32_t> corners) const;
  Status AddPolygon(std::span<const uint32_t> corners);
  void WarnOfRounding() const;

  const ReadOptions& options_;
  Mesh mesh_;
  Grouping groups_;
  Placer here_;
  std::optional<UpAxis> stored_up_axis_;
  bool mirrored_ = false;
  // The farthest that rounding has moved a coordinate.
  double rounding_ = 0;
  size_t tangled_faces_ = 0;
  size_t short_faces_ = 0;
  Status first_short_face_;
  // Why the first bad vertices are bad. All of them are NaN in `mesh_` until Finish.
  std::map<size_t, Status> bad_vertices_;
};

}  // namespace trihit::formats
