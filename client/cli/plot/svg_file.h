#pragma once

#include <string>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

// Returns the text of an SVG file. Insets are embedded as PNG.
std::string EncodeSvg(const Picture& picture);

}  // namespace trihit::cli
