#include "client/formats/mesh/mesh_readers.h"
#include "client/formats/table/reader.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"

namespace trihit::formats {
namespace {

// Which of a table's extra columns name a triangle's object and material.
struct NameColumns {
  std::optional<size_t> object;
  std::optional<size_t> material;
};

NameColumns FindNameColumns(const std::vector<std::string>& names) {
  NameColumns columns;
  for (size_t i = 0; i < names.size(); ++i) {
    if (IsKeyword(names[i], "group") || IsKeyword(names[i], "object")) columns.object = i;
    if (IsKeyword(names[i], "material")) columns.material = i;
  }
  return columns;
}

Status AddTriangle(std::span<const double> numbers, MeshBuilder& mesh) {
  const size_t axes = numbers.size() / 3;
  const auto first = static_cast<uint32_t>(mesh.vertex_count());
  for (size_t at = 0; at < numbers.size(); at += axes) {
    TRIHIT_RETURN_IF_ERROR(mesh.AddVertex(mesh.FromText(numbers[at]),
                                          mesh.FromText(numbers[at + 1]),
                                          axes == 3 ? mesh.FromText(numbers[at + 2]) : 0));
  }
  return mesh.AddFace(Triangle{first, first + 1, first + 2});
}

}  // namespace

Status ReadTriangleTable(Input& input, MeshBuilder& mesh) {
  TableReader table(input, {.corners = 3, .axes = {"xyz", "xy"}, .columns = mesh.options().columns},
                    [&mesh](std::string_view warning) { mesh.Warn(warning); });
  std::optional<NameColumns> columns;
  while (true) {
    const StatusOr<bool> more = table.Next();
    if (!more.ok() || !*more) return more.status();
    if (!columns) columns = FindNameColumns(table.ExtraNames());
    if (columns->object) mesh.groups().SetObject(table.Extra(*columns->object));
    if (columns->material) mesh.groups().SetMaterial(table.Extra(*columns->material));
    TRIHIT_RETURN_IF_ERROR(table.Here(AddTriangle(table.coordinates(), mesh)));
  }
}

}  // namespace trihit::formats
