#ifndef TRIHIT_CLIENT_FORMATS_FILE_FORMAT_H_
#define TRIHIT_CLIENT_FORMATS_FILE_FORMAT_H_

#include <filesystem>

#include "client/formats/input.h"
#include "trihit/status.h"

namespace trihit::formats {

enum class FileFormat { kObj, kStl, kPly, kGltf, kTrimesh, kTable };

// Finds a mesh file's format from its first bytes and its extension. For a format that is not read,
// the error names it and says how to convert it.
StatusOr<FileFormat> DetectFormat(const std::filesystem::path& path, Input& input);

// Fails, with advice, for files that are often given by mistake: archives, workbooks and Git LFS
// pointers.
Status RefuseWrappedFile(std::string_view first_bytes);

}  // namespace trihit::formats

#endif  // TRIHIT_CLIENT_FORMATS_FILE_FORMAT_H_
