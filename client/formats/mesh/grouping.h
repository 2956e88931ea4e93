#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "trihit/formats.h"

namespace trihit::formats {

// Only this many bytes of a name are compared, so that a huge name costs no time.
inline constexpr size_t kComparedNameBytes = 1024;

// Puts the triangles of a growing mesh into groups, as ReadOptions::group_by asks.
class Grouping {
 public:
  Grouping(const ReadOptions& options, Mesh& mesh) : options_(options), mesh_(mesh) {}

  bool by_instance() const { return options_.group_by == GroupBy::kInstance; }

  // Returns the name to give SetObject for an object that the file has not had before. If an
  // earlier one had that name, this either numbers it or warns that the two merge.
  std::string NameNewObject(std::string_view name);

  // These apply to the faces that follow. An empty name means the default group.
  void SetObject(std::string_view name);
  void SetMaterial(std::string_view name);

  // Only files that trihit wrote use this. A declared group keeps its exact name and its place in
  // the order, even if it is empty.
  Status Declare(const std::string& name);

  // Called before each face is added.
  Status BeforeFace() { return group_ ? Status() : Enter(); }
  void Finish();

 private:
  bool ByObject() const;
  void SetName(std::string_view name);
  Status Enter();
  void Warn(std::string_view warning) const;

  const ReadOptions& options_;
  Mesh& mesh_;
  // The key is the name in the file, which may have been shortened to make the group's name.
  std::unordered_map<std::string, uint32_t> indices_;
  std::unordered_set<std::string> taken_names_;
  std::unordered_map<std::string, size_t> object_counts_;
  std::string name_;
  // This is absent until a face needs it, so that an object with no faces makes no group.
  std::optional<uint32_t> group_;
  bool has_named_group_ = false;
  bool too_many_ = false;
  bool warned_of_merging_ = false;
};

}  // namespace trihit::formats
