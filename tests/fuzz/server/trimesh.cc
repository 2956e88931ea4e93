// The input is a .trimesh file. It is read as it is, and again with a right checksum added, which
// no fuzzer would find by itself.

#include "proto/codec/trimesh.h"

// Forced inlining does not compile under g++ -Og.
#define XXH_NO_INLINE_HINTS 1
#define XXH_INLINE_ALL
#include <google/protobuf/stubs/logging.h>
#include <xxhash.h>

#include <sstream>

#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "tests/fuzz/server/require.h"

namespace trihit::testing {
namespace {

StatusOr<Mesh> Decode(const std::string& bytes) {
  std::istringstream input(bytes);
  return DecodeTrimesh(input, bytes.size());
}

void Read(const std::string& bytes) {
  const StatusOr<Mesh> mesh = Decode(bytes);
  if (!mesh.ok()) {
    const StatusCode code = mesh.status().code();
    return Require(code == StatusCode::kDataLoss || code == StatusCode::kUnimplemented,
                   "a refused file is damaged or newer");
  }
  ValidateMesh(*mesh).CheckOk();
  std::string again;
  EncodeTrimesh(*mesh, [&](std::string_view piece) {
    again += piece;
    return Status();
  }).CheckOk();
  Require(MeshVersion(*Decode(again)) == MeshVersion(*mesh), "it is written back the same");
}

}  // namespace
}  // namespace trihit::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  google::protobuf::SetLogHandler(nullptr);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  trihit::testing::Read(bytes);
  const uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
  trihit::testing::Read(bytes.append(reinterpret_cast<const char*>(&checksum), sizeof(checksum)));
  return 0;
}
