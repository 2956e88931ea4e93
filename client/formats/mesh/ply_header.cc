#include "client/formats/mesh/ply_header.h"

#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

using Role = PlyProperty::Role;

StatusOr<Scalar> ParseType(std::string_view word) {
  const std::string name = ToLower(word);
  if (name == "char" || name == "int8") return kScalar<int8_t>;
  if (name == "uchar" || name == "uint8") return kScalar<uint8_t>;
  if (name == "short" || name == "int16") return kScalar<int16_t>;
  if (name == "ushort" || name == "uint16") return kScalar<uint16_t>;
  if (name == "int" || name == "int32") return kScalar<int32_t>;
  if (name == "uint" || name == "uint32") return kScalar<uint32_t>;
  if (name == "float" || name == "float32") return kScalar<float>;
  if (name == "double" || name == "float64") return kScalar<double>;
  return InvalidArgument("{} is not a PLY type, such as float or int", Quoted(word));
}

Role RoleOf(std::string_view element, std::string_view property, bool is_list) {
  if (!is_list && element == "vertex") {
    if (property == "x") return Role::kX;
    if (property == "y") return Role::kY;
    if (property == "z") return Role::kZ;
  } else if (is_list && (property == "vertex_indices" || property == "vertex_index")) {
    if (element == "face") return Role::kFace;
    if (element == "tristrips") return Role::kStrips;
  }
  return Role::kUnused;
}

Status AddProperty(std::string_view rest, PlyHeader& header) {
  if (header.elements.empty()) return InvalidArgument("a property comes before any element");
  PlyElement& element = header.elements.back();
  std::string_view word = TakeWord(rest);
  std::optional<Scalar> length_type;
  if (IsKeyword(word, "list")) {
    TRIHIT_ASSIGN_OR_RETURN(length_type, ParseType(TakeWord(rest)));
    word = TakeWord(rest);
  }
  TRIHIT_ASSIGN_OR_RETURN(const Scalar type, ParseType(word));
  const Role role = RoleOf(element.name, ToLower(TakeWord(rest)), length_type.has_value());
  element.properties.push_back({role, type, length_type});
  return {};
}

Status AddElement(std::string_view rest, PlyHeader& header) {
  std::string name = ToLower(TakeWord(rest));
  const int64_t count = ParseInteger(Trim(rest)).value_or(-1);
  if (count < 0) return InvalidArgument("element {} needs a count", Quoted(name));
  header.elements.push_back({std::move(name), static_cast<uint64_t>(count)});
  return {};
}

Status SetFormat(std::string_view word, PlyHeader& header) {
  if (IsKeyword(word, "binary_little_endian")) {
    header.byte_order = std::endian::little;
  } else if (IsKeyword(word, "binary_big_endian")) {
    header.byte_order = std::endian::big;
  } else if (!IsKeyword(word, "ascii")) {
    return InvalidArgument("{} is not a PLY format, such as ascii", Quoted(word));
  }
  return {};
}

Status CheckElements(const PlyHeader& header) {
  bool has_vertices = false;
  for (const PlyElement& element : header.elements) {
    if (element.name == "vertex") {
      has_vertices = true;
      if (element.Has(Role::kX) && element.Has(Role::kY)) continue;
      return InvalidArgument("the vertices need properties named x, y and z");
    }
    if (element.count == 0 || (element.name != "face" && element.name != "tristrips")) continue;
    if (!has_vertices) return InvalidArgument("the vertices must come before the faces");
    if (!element.Has(Role::kFace) && !element.Has(Role::kStrips)) {
      return InvalidArgument("the faces need a list named vertex_indices");
    }
  }
  return {};
}

}  // namespace

bool PlyElement::Has(Role role) const {
  return std::ranges::find(properties, role, &PlyProperty::role) != properties.end();
}

StatusOr<PlyHeader> ReadPlyHeader(LineReader& lines) {
  PlyHeader header;
  bool begun = false;
  for (std::string_view rest; lines.Next(rest);) {
    const std::string keyword = ToLower(TakeWord(rest));
    if (keyword.empty()) continue;
    Status status;
    if (!std::exchange(begun, true)) {
      if (keyword != "ply") status = InvalidArgument("a PLY file begins with the word \"ply\"");
    } else if (keyword == "format") {
      status = SetFormat(TakeWord(rest), header);
    } else if (keyword == "element") {
      status = AddElement(rest, header);
    } else if (keyword == "property") {
      status = AddProperty(rest, header);
    } else if (keyword == "end_header") {
      status = CheckElements(header);
      if (status.ok()) return header;
    }
    // Any other line is a comment, which some exporters do not mark as one.
    TRIHIT_RETURN_IF_ERROR(lines.Here(status));
  }
  TRIHIT_RETURN_IF_ERROR(lines.status());
  return lines.Here(InvalidArgument("the file ends before \"end_header\"; is it cut off?"));
}

}  // namespace trihit::formats
