#pragma once

#include <span>

#include "trihit/query.h"

namespace trihit {

// These copy one or more items into the Frame for `up`, and return whether all are valid.
bool ToMeshFrame(std::span<const Vec2> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Vec3> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Segment> given, UpAxis up, Segment* out);

}  // namespace trihit
