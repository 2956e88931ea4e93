// Reads a JSON file that a person may have written, and passes over no mistake in its syntax.

#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "client/formats/input.h"
#include "trihit/status.h"

namespace trihit {

// Its fractions are floats, so that text is rounded only once.
using FloatJson =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, int64_t, uint64_t, float>;

inline constexpr size_t kMaxJsonBytes = size_t{32} << 20;

// A failure names the line. A key that an object has twice is one.
Status ReadJson(formats::Input& input, FloatJson& json);

}  // namespace trihit
