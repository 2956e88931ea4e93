#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "client/formats/text/number_reader.h"
#include "trihit/formats.h"

namespace trihit::formats {

// Only this many bytes of a name are compared, so that a huge name costs no time.
inline constexpr size_t kComparedNameBytes = 1024;

// Collects what a reader finds, and applies the options and limits that all formats share. Its
// errors give the cause, and the reader adds the place.
class MeshBuilder {
 public:
  explicit MeshBuilder(const ReadOptions& options) : options_(options) {}

  Status AddVertex(double x, double y, double z);
  size_t vertex_count() const { return mesh_.vertices.size(); }

  // Each corner must be below vertex_count().
  Status AddFace(std::span<const uint32_t> corners);
  Status AddStrip(std::span<const uint32_t> corners);

  // These apply to the faces that follow. An empty name means the default group.
  void SetObject(std::string_view name);
  void SetMaterial(std::string_view name);

  // The faces that follow were mirrored, so they are turned around to face outward again.
  void SetMirrored(bool mirrored) { mirrored_ = mirrored; }

  // Only files that trihit wrote use these. A declared group keeps its exact name and its place in
  // the order, even if it is empty.
  void SetUpAxis(UpAxis up_axis) { stored_up_axis_ = up_axis; }
  Status DeclareGroup(const std::string& name);

  void Warn(std::string_view warning) const;
  NumberReader MakeNumberReader() const { return NumberReader(options_.on_warning); }

  StatusOr<Mesh> Finish() &&;

 private:
  Status AddPolygon(std::span<const uint32_t> corners);
  bool GroupsByObject() const;
  void SetGroupName(std::string_view name);
  Status EnterGroup();

  const ReadOptions& options_;
  Mesh mesh_;
  std::optional<UpAxis> stored_up_axis_;
  bool mirrored_ = false;
  size_t tangled_faces_ = 0;

  // The key is the name in the file, which may have been shortened to make the group's name.
  std::unordered_map<std::string, uint32_t> group_indices_;
  std::unordered_set<std::string> taken_names_;
  std::string group_name_;
  // This is absent until a face needs it, so that an object with no faces makes no group.
  std::optional<uint32_t> group_;
  bool has_named_group_ = false;
  bool too_many_groups_ = false;
};

}  // namespace trihit::formats
