#pragma once

#include <filesystem>
#include <string>

#include "trihit/status.h"

namespace trihit {

// Reads a UTF-8 file of settings or secrets, of at most 1 MiB. It drops a byte-order mark and turns
// every line ending into \n. Errors never quote the content.
StatusOr<std::string> ReadTextFile(const std::filesystem::path& path);

}  // namespace trihit
