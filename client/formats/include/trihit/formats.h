// Reading and writing mesh files. Any thread may call these, and the files need not be trusted.

#ifndef TRIHIT_FORMATS_H_
#define TRIHIT_FORMATS_H_

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/status.h"

namespace trihit {

enum class GroupBy {
  kDefault = 0,  // By object, unless there are more objects than a mesh can have groups.
  kObject = 1,   // OBJ's `o` and `g`, glTF's nodes, STL's solids, a table's `group` column.
  kMaterial = 2,
  kNone = 3,
  // Objects that share a name stay apart, and an OBJ's `g` does not split its `o`.
  kInstance = 4,
};

// What a height map's file does not say. Both `spacing` and `heights` are required to read one.
struct HeightMapOptions {
  // The distance between neighbouring samples.
  std::optional<double> spacing = {};
  // The heights of the sample 0 and of the greatest sample that the format has, 255 or 65,535.
  std::optional<std::array<double, 2>> heights = {};
  // These two are for raw files. A width of 0 means that the map is square.
  uint32_t width = 0;
  bool big_endian = false;
};

struct ReadOptions {
  // If this is absent, the axis that WriteMeshFile stored is used. Without one, a mesh that is flat
  // in z is Z-up and any other is Y-up.
  std::optional<UpAxis> up_axis = {};
  GroupBy group_by = GroupBy::kDefault;
  // Multiplies every coordinate. It must be positive and finite.
  double scale = 1;
  // Swaps the last two corners of every triangle, which turns its normal around.
  bool flip_winding = false;
  // Called for input that was read but may be a mistake, such as decimal commas. The text is safe
  // to print.
  std::function<void(std::string_view warning)> on_warning = {};
  // `total_bytes` is 0 when the file is a pipe.
  std::function<void(uint64_t read_bytes, uint64_t total_bytes)> on_progress = {};
  // Subtracted from every vertex before it is scaled and rounded to float, in the file's units.
  std::optional<std::array<double, 3>> origin = {};
  HeightMapOptions height_map = {};
  // A table's coordinate columns in order, either all by name or all by number, counted from 1.
  std::vector<std::string> columns = {};
};

// Reads OBJ, STL, PLY, glTF, GLB, .trimesh, a height map (.png, .r16, .raw), or a table (.csv,
// .tsv, .txt) with six or nine numbers a triangle. Coordinates are correctly rounded and triangles
// keep the file's order. The mesh is one that Client and Engine accept. A failure names the file,
// the line or byte, and the cause.
StatusOr<Mesh> ReadMeshFile(const std::filesystem::path& path, const ReadOptions& options = {});

// Writes .obj or .trimesh, which ReadMeshFile reads back bit for bit, with groups and up axis. A
// file already at `path` is replaced in one step, and kept on failure.
Status WriteMeshFile(const std::filesystem::path& path, const Mesh& mesh);

}  // namespace trihit

#endif  // TRIHIT_FORMATS_H_
