// The .trimesh file: one mesh, without its name or index. docs/trimesh-format.md defines it.

#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

#include "proto/codec/durable_file.h"
#include "trihit/mesh.h"
#include "trihit/status.h"

namespace trihit {

inline constexpr std::string_view kTrimeshExtension = ".trimesh";

// Is called with the header's counts before memory is allocated for them, and may refuse them.
using AdmitMesh = std::function<Status(size_t vertex_count, size_t triangle_count)>;

// Returns a mesh that passes ValidateMesh. A damaged file is kDataLoss, and one in a newer format
// kUnimplemented. Errors name the file.
StatusOr<Mesh> ReadTrimesh(const std::filesystem::path& path, const AdmitMesh& admit = {});

// Does the same for the next `size` bytes of a stream.
StatusOr<Mesh> DecodeTrimesh(std::istream& input, uint64_t size, const AdmitMesh& admit = {});

// Validates the mesh, then replaces the file in one durable step, as ReplaceFile does.
Status WriteTrimesh(const std::filesystem::path& path, const Mesh& mesh, Disk& disk = Disk::Real());

Status EncodeTrimesh(const Mesh& mesh, const ByteSink& sink);

}  // namespace trihit
