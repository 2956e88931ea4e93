#include "client/cli/commands/mesh_file.h"

#include <array>

#include "client/cli/commands/mesh_summary.h"
#include "client/common/exit_status.h"
#include "client/common/progress_line.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

// A mirror image faces inward, so each triangle is turned around too.
void Mirror(Axis axis, Mesh& mesh) {
  const auto coordinate = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[static_cast<size_t>(axis)];
  // Subtracting from 0 gives no -0.
  for (Vec3& vertex : mesh.vertices) vertex.*coordinate = 0.0F - vertex.*coordinate;
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
}

}  // namespace

StatusOr<Mesh> LoadMeshFile(const Arguments& arguments, const std::string& file) {
  ProgressLine progress;
  ReadOptions options = arguments.read;
  options.on_warning = [&](std::string_view warning) {
    progress.Clear();
    ReportWarning(warning);
  };
  options.on_progress = [&](uint64_t read, uint64_t size) {
    if (progress.due() && size > 0)
      progress.Show(static_cast<double>(read) / size, "reading " + file);
  };
  TRIHIT_ASSIGN_OR_RETURN(Mesh mesh, ReadMeshFile(file, options));
  if (const std::optional<std::string> hint = OrientationHint(mesh)) {
    options.on_warning(fmt::format("{}: {}", Printable(file), *hint));
  }
  if (arguments.mirror) Mirror(*arguments.mirror, mesh);
  return mesh;
}

}  // namespace trihit::cli
