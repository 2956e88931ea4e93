// Draws pictures and measures their text, with Cairo.

#pragma once

#include <string>
#include <string_view>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

// Returns Printable(text), with U+FFFD for Unicode's noncharacters, which Cairo and XML refuse.
std::string Drawable(std::string_view text);

// Returns the width of a label, in pixels.
double TextWidth(std::string_view text);

Image Rasterize(const Picture& picture);

}  // namespace trihit::cli
