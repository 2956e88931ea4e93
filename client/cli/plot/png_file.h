#pragma once

#include <string>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

// Returns the bytes of a PNG file.
std::string EncodePng(const Image& image);

}  // namespace trihit::cli
