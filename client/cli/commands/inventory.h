// What each replica holds, and where they differ.

#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "trihit/client.h"

namespace trihit::cli {

struct Inventory {
  static Inventory Of(const Client& replica);

  // Returns "missing" if it has no such mesh.
  std::string VersionOf(const std::string& mesh) const;

  std::string address;
  // Why it could not be listed.
  Status status;
  std::map<std::string, MeshInfo> meshes;
};

// Finds the meshes that are missing from some of the replicas that answered, or differ in version.
std::set<std::string> FindDisputed(std::span<const Inventory> replicas);

// Says which version each replica has.
void WarnOfDispute(const std::string& mesh, std::span<const Inventory> replicas);
void WarnOfUnanswered(std::span<const Inventory> replicas);

}  // namespace trihit::cli
