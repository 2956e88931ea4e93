#ifndef TRIHIT_PROTO_BASE_TEXT_FILE_H_
#define TRIHIT_PROTO_BASE_TEXT_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

// A file of settings or secrets, of at most 1 MiB, as an editor or a shell on any system saved it.
// The text has no byte order mark, and its lines end in \n. Errors never quote the content.
StatusOr<std::string> ReadTextFile(const std::filesystem::path& path);

}  // namespace trihit

#endif  // TRIHIT_PROTO_BASE_TEXT_FILE_H_
