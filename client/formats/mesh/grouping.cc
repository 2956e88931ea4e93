#include "client/formats/mesh/grouping.h"

#include "client/formats/text/encoding.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"

namespace trihit::formats {

std::string Grouping::NameNewObject(std::string_view name) {
  std::string own(TruncateUtf8(name, kComparedNameBytes));
  if (own.empty() || !ByObject() || too_many_) return own;
  size_t& count = object_counts_[own];
  if (++count == 1) return own;
  if (by_instance()) {
    while (object_counts_.contains(fmt::format("{}~{}", own, count))) ++count;
    return object_counts_.emplace(fmt::format("{}~{}", own, count), 1).first->first;
  }
  if (options_.group_by == GroupBy::kDefault && !std::exchange(warned_of_merging_, true)) {
    Warn(
        fmt::format("several objects are named {}, and are one group; to keep such objects "
                    "apart, use --group-by instance",
                    Quoted(ToUtf8(own))));
  }
  return own;
}

bool Grouping::ByObject() const {
  return options_.group_by != GroupBy::kMaterial && options_.group_by != GroupBy::kNone;
}

void Grouping::SetObject(std::string_view name) {
  if (ByObject()) SetName(name);
}

void Grouping::SetMaterial(std::string_view name) {
  if (options_.group_by == GroupBy::kMaterial) SetName(name);
}

Status Grouping::Declare(const std::string& name) {
  if (!ByObject()) return {};
  const std::string current = name_;
  SetName(name);
  TRIHIT_RETURN_IF_ERROR(Enter());
  SetName(current);
  return {};
}

void Grouping::SetName(std::string_view name) {
  name = TruncateUtf8(name, kComparedNameBytes);
  if (too_many_ || name == name_) return;
  if (group_) mesh_.groups.resize(mesh_.triangles.size(), *group_);
  group_.reset();
  name_ = name;
}

Status Grouping::Enter() {
  has_named_group_ |= !name_.empty();
  const std::string wanted = ToUtf8(name_.empty() ? kDefaultGroupName : name_);
  const auto [entry, is_new] = indices_.try_emplace(wanted, mesh_.group_names.size());
  group_ = entry->second;
  if (!is_new) return {};
  if (*group_ == kMaxGroups) {
    if (options_.group_by != GroupBy::kDefault) {
      return InvalidArgument("a mesh may have at most {} groups; merge some, or group another way",
                             kMaxGroups);
    }
    too_many_ = true;
    Warn(fmt::format("a mesh may have at most {} groups, so all objects are in one", kMaxGroups));
    return {};
  }
  std::string name(TruncateUtf8(wanted, kMaxNameBytes));
  for (size_t number = *group_; !taken_names_.insert(name).second; number += kMaxGroups) {
    const std::string suffix = fmt::format("~{}", number);
    name = std::string(TruncateUtf8(wanted, kMaxNameBytes - suffix.size())) + suffix;
  }
  if (name != wanted) {
    Warn(fmt::format("a group's name may have {} bytes, so one is now {}", kMaxNameBytes,
                     Quoted(name)));
  }
  mesh_.group_names.push_back(std::move(name));
  return {};
}

void Grouping::Warn(std::string_view warning) const {
  if (options_.on_warning) options_.on_warning(warning);
}

void Grouping::Finish() {
  if (!has_named_group_ || too_many_) {
    mesh_.group_names = {};
    mesh_.groups = {};
  } else if (group_) {
    mesh_.groups.resize(mesh_.triangles.size(), *group_);
  }
  if (options_.group_by == GroupBy::kMaterial && !has_named_group_) {
    Warn("there are no materials to group by");
  }
}

}  // namespace trihit::formats
