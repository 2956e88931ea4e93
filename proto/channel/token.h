// Tokens travel as `authorization: Bearer TOKEN`. No error here quotes one.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

inline constexpr const char* kAuthorizationKey = "authorization";

// 1 to 1,024 printable ASCII characters, without spaces or quotes.
Status ValidateToken(std::string_view token);

// The file's one token, without the space and line ends around it.
StatusOr<std::string> ReadTokenFile(const std::filesystem::path& path);

// The value to send under kAuthorizationKey.
std::string BearerValue(std::string_view token);

// The token in such a value, or nothing if it is of another scheme.
std::optional<std::string_view> ParseBearerValue(std::string_view value);

}  // namespace trihit
