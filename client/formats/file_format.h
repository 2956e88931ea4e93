#pragma once

#include <string_view>

#include "trihit/status.h"

namespace trihit::formats {

// The error for a lower-case extension that no reader takes. It says how to convert the file.
Status RefuseExtension(std::string_view extension);

// Fails, with advice, for files that are often given by mistake: archives, workbooks and Git LFS
// pointers.
Status RefuseWrappedFile(std::string_view first_bytes);

}  // namespace trihit::formats
