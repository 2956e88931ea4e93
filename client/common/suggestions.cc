#include "client/common/suggestions.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "client/common/exit_status.h"
#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"

namespace trihit {
namespace {

constexpr size_t kMaxListed = 8;

// Counts the letters that must be added, dropped, changed or swapped with a neighbour.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    const std::vector<size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string Suggest(std::string_view typed, std::span<const std::string> known,
                    std::string_view things) {
  const std::string wanted = ToLower(typed.substr(0, kMaxNameBytes));
  const size_t too_far = 2 + wanted.size() / 4;
  const std::string* best = nullptr;
  size_t best_distance = too_far + 1;
  for (const std::string& name : known) {
    const std::string lower = ToLower(name);
    const bool overlaps =
        std::min(lower.size(), wanted.size()) >= 3 &&
        (lower.find(wanted) != std::string::npos || wanted.find(lower) != std::string::npos);
    size_t distance = EditDistance(wanted, lower);
    if (distance >= too_far) distance = overlaps ? too_far : SIZE_MAX;
    if (distance >= best_distance) continue;
    best = &name;
    best_distance = distance;
  }
  if (best != nullptr) return fmt::format("; did you mean {}?", Quoted(*best));
  if (known.empty()) return "";
  std::vector<std::string> listed;
  for (const std::string& name : known.first(std::min(known.size(), kMaxListed))) {
    listed.push_back(Quoted(name));
  }
  const size_t more = known.size() - listed.size();
  return fmt::format("; the {} are {}{}", things, fmt::join(listed, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

Status SuggestMesh(const Client& client, const std::string& name, const Status& failure) {
  const bool is_unknown =
      failure.code() == StatusCode::kNotFound ||
      (failure.code() == StatusCode::kInvalidArgument && !ValidateMeshName(name).ok());
  if (!is_unknown) return failure;
  const StatusOr<std::vector<MeshInfo>> meshes = client.ListMeshes();
  if (!meshes.ok()) return failure;
  std::vector<std::string> known;
  for (const MeshInfo& mesh : *meshes) known.push_back(mesh.name);
  return MakeError(StatusCode::kNotFound, "there is no mesh {}{}", Quoted(name),
                   known.empty() ? ", nor any other; upload one with `trihit put FILE`"
                                 : Suggest(name, known, "meshes"));
}

Status CheckGroups(const MeshInfo& info, const Filter& filter, std::string_view noun) {
  std::vector<std::string> known;
  known.reserve(info.groups.size());
  for (const Group& group : info.groups) known.push_back(group.name);
  const auto check = [&](const std::string& name) {
    if (std::ranges::count(known, name) > 0) return Status();
    return InvalidArgument("{} {} has no group {}{}", noun, Quoted(info.name), Quoted(name),
                           Suggest(name, known, "groups"));
  };
  for (const std::string& name : filter.only_groups) TRIHIT_RETURN_IF_ERROR(check(name));
  for (const std::string& name : filter.skip_groups) {
    if (const Status checked = check(name); !checked.ok()) ReportWarning(checked.message());
  }
  return {};
}

}  // namespace trihit
