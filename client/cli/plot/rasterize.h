// Draws pictures and measures their text, with Cairo.

#ifndef TRIHIT_CLIENT_CLI_PLOT_RASTERIZE_H_
#define TRIHIT_CLIENT_CLI_PLOT_RASTERIZE_H_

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

#endif  // TRIHIT_CLIENT_CLI_PLOT_RASTERIZE_H_
