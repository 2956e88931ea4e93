#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "client/formats/mesh/binary.h"
#include "client/formats/text/line_reader.h"
#include "trihit/status.h"

namespace trihit::formats {

struct PlyProperty {
  // The axes come first, so that they can index a position.
  enum class Role { kX, kY, kZ, kFace, kStrips, kUnused };

  Role role = Role::kUnused;
  Scalar type;
  // Only a list has this.
  std::optional<Scalar> length_type;
};

struct PlyElement {
  std::string name;
  uint64_t count = 0;
  std::vector<PlyProperty> properties;

  bool Has(PlyProperty::Role role) const;
};

struct PlyHeader {
  // An ASCII file has none.
  std::optional<std::endian> byte_order;
  std::vector<PlyElement> elements;
};

// Reads up to and including "end_header".
StatusOr<PlyHeader> ReadPlyHeader(LineReader& lines);

}  // namespace trihit::formats
