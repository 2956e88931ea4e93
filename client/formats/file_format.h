#ifndef TRIHIT_CLIENT_FORMATS_FILE_FORMAT_H_
#define TRIHIT_CLIENT_FORMATS_FILE_FORMAT_H_

#include <filesystem>

#include "client/formats/input.h"
#include "trihit/status.h"

namespace trihit::formats {

enum class FileFormat { kObj, kStl, kPly, kGltf, kTrimesh, kTable };

// Tells a mesh file's format by its first bytes and its extension. For any other, the error names
// it and says how to convert it.
StatusOr<FileFormat> DetectFormat(const std::filesystem::path& path, Input& input);

// Refuses by name what often stands where a text file was meant: an archive, a workbook, a pointer
// that Git LFS has not replaced.
Status RefuseWrappedFile(std::string_view first_bytes);

}  // namespace trihit::formats

#endif  // TRIHIT_CLIENT_FORMATS_FILE_FORMAT_H_
