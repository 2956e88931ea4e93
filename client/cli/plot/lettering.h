// Text for a PNG file, in a built-in font that has only ASCII.

#ifndef TRIHIT_CLIENT_CLI_PLOT_LETTERING_H_
#define TRIHIT_CLIENT_CLI_PLOT_LETTERING_H_

#include <string_view>
#include <vector>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

double TextWidth(std::string_view text);

// The label's letters, on whole pixels.
std::vector<Box> LetterBoxes(const Label& label);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_PLOT_LETTERING_H_
