#include "proto/codec/trimesh.h"

// Forced inlining does not compile under g++ -Og.
#define XXH_NO_INLINE_HINTS 1
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/mesh_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit {
namespace {

constexpr std::string_view kMagic = "\x89TRIMESH";
constexpr uint32_t kFormatVersion = 1;

class Checksum {
 public:
  Checksum() { XXH3_64bits_reset(&state_); }
  void Add(std::string_view bytes) { XXH3_64bits_update(&state_, bytes.data(), bytes.size()); }
  uint64_t value() const { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_{};
};

template <typename Number>
std::string LittleEndian(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

std::string Record(const google::protobuf::Message& message) {
  const std::string bytes = message.SerializeAsString();
  return LittleEndian(static_cast<uint32_t>(bytes.size())) + bytes;
}

Status Damaged(std::string_view why) {
  return MakeError(StatusCode::kDataLoss, "the file is damaged: {}; restore it or bake it again",
                   why);
}

Status AsDamage(const Status& status) { return status.ok() ? status : Damaged(status.message()); }

// Reads a file's parts in order, and computes their checksum.
class Reader {
 public:
  Reader(std::istream& input, uint64_t size) : input_(input), left_(size) {}

  uint64_t left() const { return left_; }

  Status ReadPreamble() {
    if (!ReadBytes(kMagic.size()).ok() || bytes_ != kMagic) {
      return MakeError(StatusCode::kDataLoss,
                       "this is not a .trimesh file, or its start is damaged; `trihit bake` makes "
                       "one from a mesh file");
    }
    uint32_t version = 0;
    TRIHIT_RETURN_IF_ERROR(ReadNumber(version));
    if (version == 0) return Damaged("its format version is 0");
    if (version == kFormatVersion) return {};
    return MakeError(StatusCode::kUnimplemented,
                     "the file is in format version {}, and this release reads up to {}; upgrade "
                     "trihit, or bake the mesh again with this release",
                     version, kFormatVersion);
  }

  Status ReadRecord(google::protobuf::Message& message) {
    uint32_t length = 0;
    TRIHIT_RETURN_IF_ERROR(ReadNumber(length));
    if (length > kMaxMessageBytes) return Damaged("a record is longer than 4 MiB");
    TRIHIT_RETURN_IF_ERROR(ReadBytes(length));
    return ParseGuarded(bytes_, message).ok() ? Status() : Damaged("a record cannot be parsed");
  }

  Status ReadChecksum() {
    const uint64_t computed = checksum_.value();
    uint64_t stored = 0;
    TRIHIT_RETURN_IF_ERROR(ReadNumber(stored));
    return stored == computed ? Status() : Damaged("its checksum does not match");
  }

 private:
  Status ReadBytes(size_t count) {
    if (count > left_) return Damaged("it ends early");
    bytes_.resize(count);
    if (!input_.read(bytes_.data(), static_cast<std::streamsize>(count))) {
      return Damaged("it cannot be read to its end");
    }
    left_ -= count;
    checksum_.Add(bytes_);
    return {};
  }

  template <typename Number>
  Status ReadNumber(Number& number) {
    TRIHIT_RETURN_IF_ERROR(ReadBytes(sizeof(number)));
    std::memcpy(&number, bytes_.data(), sizeof(number));
    return {};
  }

  Checksum checksum_;
  std::istream& input_;
  uint64_t left_;
  std::string bytes_;
};

}  // namespace

StatusOr<Mesh> DecodeTrimesh(std::istream& input, uint64_t size, const AdmitMesh& admit) {
  Reader reader(input, size);
  TRIHIT_RETURN_IF_ERROR(reader.ReadPreamble());
  v1::MeshHeader header;
  TRIHIT_RETURN_IF_ERROR(reader.ReadRecord(header));
  StatusOr<MeshAssembler> assembler = MeshAssembler::Create(header);
  TRIHIT_RETURN_IF_ERROR(AsDamage(assembler.status()));
  if (assembler->column_bytes() > reader.left()) return Damaged("it ends early");
  if (admit) TRIHIT_RETURN_IF_ERROR(admit(assembler->vertex_count(), assembler->triangle_count()));
  for (v1::MeshChunk chunk; reader.left() > sizeof(uint64_t);) {
    TRIHIT_RETURN_IF_ERROR(reader.ReadRecord(chunk));
    TRIHIT_RETURN_IF_ERROR(AsDamage(assembler->Add(chunk)));
  }
  TRIHIT_RETURN_IF_ERROR(reader.ReadChecksum());
  StatusOr<Mesh> mesh = std::move(*assembler).Finish();
  TRIHIT_RETURN_IF_ERROR(AsDamage(mesh.ok() ? ValidateMesh(*mesh) : mesh.status()));
  return mesh;
}

StatusOr<Mesh> ReadTrimesh(const std::filesystem::path& path, const AdmitMesh& admit) {
  // Opening a pipe could wait for ever.
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    if (error) return FileError("read", path, error.value());
    return InvalidArgument("{} is not a regular file", Printable(path.string()));
  }
  std::ifstream input(path, std::ios::binary | std::ios::ate);
  if (!input) return FileError("read", path, errno);
  const std::streamoff size = input.tellg();
  StatusOr<Mesh> mesh = DecodeTrimesh(input.seekg(0), size, admit);
  TRIHIT_RETURN_IF_ERROR(WithContext(Printable(path.string()), mesh.status()));
  return mesh;
}

Status EncodeTrimesh(const Mesh& mesh, const ByteSink& sink) {
  Checksum checksum;
  const auto write = [&](std::string_view bytes) {
    checksum.Add(bytes);
    return sink(bytes);
  };
  v1::MeshHeader header;
  EncodeMeshHeader("", mesh, header);
  TRIHIT_RETURN_IF_ERROR(
      write(std::string(kMagic) + LittleEndian(kFormatVersion) + Record(header)));
  v1::MeshChunk chunk;
  for (size_t i = 0; i < MeshChunkCount(mesh); ++i) {
    EncodeMeshChunk(mesh, i, chunk);
    TRIHIT_RETURN_IF_ERROR(write(Record(chunk)));
  }
  return sink(LittleEndian(checksum.value()));
}

Status WriteTrimesh(const std::filesystem::path& path, const Mesh& mesh, Disk& disk) {
  TRIHIT_RETURN_IF_ERROR(ValidateMesh(mesh));
  return ReplaceFile(
      path, [&](const ByteSink& sink) { return EncodeTrimesh(mesh, sink); }, disk);
}

}  // namespace trihit
