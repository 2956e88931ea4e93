#ifndef TRIHIT_CLIENT_CLI_PLOT_SVG_FILE_H_
#define TRIHIT_CLIENT_CLI_PLOT_SVG_FILE_H_

#include <string>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

// Returns the text of an SVG file. Insets are embedded as PNG.
std::string EncodeSvg(const Picture& picture);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_PLOT_SVG_FILE_H_
