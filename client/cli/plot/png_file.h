#ifndef TRIHIT_CLIENT_CLI_PLOT_PNG_FILE_H_
#define TRIHIT_CLIENT_CLI_PLOT_PNG_FILE_H_

#include <string>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

// Returns the bytes of a PNG file.
std::string EncodePng(const Image& image);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_PLOT_PNG_FILE_H_
