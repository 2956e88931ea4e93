// Formats a MeshInfo for people and for programs.

#pragma once

#include <string>
#include <vector>

#include "client/cli/output/cell.h"
#include "trihit/mesh.h"

namespace trihit::cli {

std::string_view AxisName(UpAxis axis);

// Indented lines that give the counts, bounds, up axis and version. `why_up` may explain the axis.
std::string DescribeMesh(const MeshInfo& info, std::string_view why_up = {});

// Holds the same facts as cells, which refer to this object and to `info`.
class MeshRecord {
 public:
  // Returns the names of the mesh's columns, followed by `more`.
  static std::vector<std::string> Names(const std::vector<std::string>& more);

  explicit MeshRecord(const MeshInfo& info);

  std::vector<Cell> Cells(const std::vector<Cell>& more) const;

 private:
  const MeshInfo& info_;
  std::string version_;
};

}  // namespace trihit::cli
