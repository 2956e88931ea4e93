// tinygltf recurses on nested JSON, trusts GLB chunk lengths, and opens whatever a file names. So
// it is handed only the JSON that describes geometry, and the buffers are fetched here.

#include "client/formats/gltf/loader.h"

#include <tiny_gltf.h>

#include <map>
#include <nlohmann/json.hpp>

#include "client/formats/gltf/compression.h"
#include "client/formats/gltf/json_rules.h"
#include "client/formats/mesh/binary.h"
#include "client/formats/text/encoding.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

using Json = nlohmann::json;
using Bytes = std::vector<unsigned char>;

constexpr size_t kMaxBytes = size_t{2} << 30;
constexpr std::string_view kDataUri = "data:application/octet-stream;base64,";

Status TooLarge() {
  return MakeError(StatusCode::kResourceExhausted,
                   "a glTF file and its buffers may each hold {} GiB; export without textures",
                   kMaxBytes >> 30);
}

struct Container {
  std::string_view json;
  std::string_view binary;
};

StatusOr<Container> OpenContainer(std::string_view file) {
  constexpr size_t kHeaderBytes = 12;
  constexpr size_t kChunkHeaderBytes = 8;
  if (!file.starts_with("glTF")) return Container{.json = file};
  const size_t length = file.size() < kHeaderBytes ? kHeaderBytes : Load<uint32_t>(&file[8]);
  if (file.size() < length) {
    return AtByte(file.size(),
                  InvalidArgument("the file is shorter than its header says: {} bytes", length));
  }
  if (const auto version = Load<uint32_t>(&file[4]); version != 2) {
    return AtByte(4, InvalidArgument("GLB {} is not read; export glTF 2.0", version));
  }
  Container container;
  for (size_t at = kHeaderBytes; at + kChunkHeaderBytes <= length;) {
    const size_t size = Load<uint32_t>(&file[at]);
    const std::string_view type = file.substr(at + 4, 4);
    if (at + kChunkHeaderBytes + size > length) {
      return AtByte(at, InvalidArgument("a chunk of {} bytes runs past the end of the file", size));
    }
    const std::string_view chunk = file.substr(at + kChunkHeaderBytes, size);
    if (type == "JSON") container.json = chunk;
    if (type.starts_with("BIN")) container.binary = chunk;
    at += kChunkHeaderBytes + size;
  }
  return container;
}

StatusOr<Bytes> Prefix(std::string_view bytes, size_t length) {
  if (bytes.size() >= length) return Bytes(bytes.begin(), bytes.begin() + length);
  return InvalidArgument("has {} of its {} bytes; is it cut off?", bytes.size(), length);
}

StatusOr<Bytes> ReadBufferFile(const std::filesystem::path& folder, const std::string& name,
                               size_t length) {
  const std::filesystem::path relative = std::filesystem::path(name).lexically_normal();
  if (folder.empty() || relative.empty() || relative.is_absolute() || *relative.begin() == ".." ||
      name.find('\0') != std::string::npos) {
    return InvalidArgument("is outside the glTF file's folder; put it inside, or export GLB");
  }
  if (std::error_code ignored; !std::filesystem::is_regular_file(folder / relative, ignored)) {
    return InvalidArgument("not found; keep it beside the glTF file, or export GLB");
  }
  TRIHIT_ASSIGN_OR_RETURN(Input input, Input::Open(folder / relative));
  const std::string_view bytes = input.Peek(length);
  TRIHIT_RETURN_IF_ERROR(input.status());
  return Prefix(bytes, length);
}

// Only if no file has the name as it stands, since a backslash may be part of a name on Linux.
void FixBackslashes(const std::filesystem::path& folder, std::string& name,
                    const WarningHandler& warn) {
  std::error_code ignored;
  if (name.find('\\') == std::string::npos ||
      (!folder.empty() && std::filesystem::exists(folder / name, ignored))) {
    return;
  }
  warn(fmt::format("reading the backslashes in the buffer's path {} as slashes", Quoted(name)));
  std::ranges::replace(name, '\\', '/');
}

// Such a buffer only stands for what meshopt's buffer views decode to.
bool IsPlaceholder(const Json& buffer) {
  const Json extensions = buffer.value("extensions", Json::object());
  return std::ranges::any_of(kMeshoptExtensions, [&](const char* name) {
    return extensions.value(name, Json::object()).value("fallback", false);
  });
}

// Reads each buffer that is not embedded in the JSON, and gives tinygltf a one-byte placeholder.
Status FetchBuffers(Json& root, const Container& container, const std::filesystem::path& folder,
                    const WarningHandler& warn, std::map<size_t, Bytes>& fetched) {
  const bool has_meshopt = std::ranges::any_of(kMeshoptExtensions, [&](const char* name) {
    return std::ranges::count(root["extensionsRequired"], Json(name)) > 0;
  });
  Json& buffers = root["buffers"];
  size_t total = 0;
  for (size_t i = 0; i < buffers.size(); ++i) {
    Json& buffer = buffers.at(i);
    const std::string uri = buffer.value("uri", "");
    std::string name = PercentDecode(uri.starts_with("data:") ? "" : uri);
    FixBackslashes(folder, name, warn);
    std::error_code ignored;
    const bool is_absent = uri.empty() ? i > 0 || container.binary.empty()
                                       : IsPlaceholder(buffer) && !name.empty() &&
                                             !std::filesystem::exists(folder / name, ignored);
    const size_t length = is_absent && has_meshopt ? 0 : buffer.value("byteLength", size_t{0});
    if (length > kMaxBytes - total) return TooLarge();
    total += length;
    if (uri.starts_with("data:") && length > 0) {
      buffer["uri"] = std::string(kDataUri) + uri.substr(uri.find(',') + 1);
      continue;
    }
    StatusOr<Bytes> bytes = uri.empty() || length == 0
                                ? Prefix(i == 0 ? container.binary : "", length)
                                : ReadBufferFile(folder, name, length);
    if (!bytes.ok()) {
      return InvalidArgument("buffer {} {}",
                             uri.empty() ? std::to_string(i) : "file " + Quoted(name),
                             bytes.status().message());
    }
    fetched[i] = *std::move(bytes);
    buffer = {{"byteLength", 1U}, {"uri", std::string(kDataUri) + "AA=="}};
  }
  return {};
}

// tinygltf refuses indices that have no buffer view. Decompress puts Draco's in their place.
void DropDracoIndices(Json& root) {
  for (Json& mesh : root["meshes"]) {
    if (!mesh.contains("primitives")) continue;
    for (Json& primitive : mesh["primitives"]) {
      const Json::json_pointer positions("/attributes/POSITION");
      if (primitive.value("extensions", Json::object()).contains(kDracoExtension) &&
          primitive.contains(positions) &&
          !root["accessors"].at(primitive[positions].get<size_t>()).contains("bufferView")) {
        primitive.erase("indices");
      }
    }
  }
}

Json KeepGeometry(Json& root) {
  Json kept;
  for (const char* key : {"asset", "scene", "scenes", "nodes", "meshes", "skins", "accessors",
                          "bufferViews", "buffers"}) {
    kept[key] = std::move(root[key]);
  }
  for (const Json& material : root["materials"]) {
    kept["materials"].push_back({{"name", material.value("name", "")}});
  }
  return kept;
}

Status Malformed(std::string_view cause) {
  // nlohmann-json starts its messages with a code in brackets.
  if (cause.starts_with('[')) cause.remove_prefix(cause.find(']') + 1);
  cause = TruncateUtf8(Trim(cause.substr(0, cause.find('\n'))), 200);
  return InvalidArgument("this is not valid glTF: {}", Printable(cause));
}

Status LoadContainer(const Container& container, const std::filesystem::path& folder,
                     const WarningHandler& warn, tinygltf::Model& model) {
  Json root = Json::parse(container.json.begin(), container.json.end());
  TRIHIT_RETURN_IF_ERROR(CheckFeatures(root, warn));
  TRIHIT_RETURN_IF_ERROR(RewriteIntegers(root));
  DropDracoIndices(root);
  std::map<size_t, Bytes> fetched;
  TRIHIT_RETURN_IF_ERROR(FetchBuffers(root, container, folder, warn, fetched));
  const std::string json = KeepGeometry(root).dump();
  if (json.size() > kMaxBytes) return TooLarge();

  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks({});
  std::string error;
  // tinygltf can succeed and still report a primitive that it left out, so any message is a
  // failure.
  if (!loader.LoadASCIIFromString(&model, &error, nullptr, json.data(), json.size(), "") ||
      !error.empty()) {
    return Malformed(error);
  }
  for (auto& [index, bytes] : fetched) model.buffers.at(index).data = std::move(bytes);
  return {};
}

}  // namespace

Status LoadGltf(Input& input, const std::filesystem::path& folder, const WarningHandler& warn,
                tinygltf::Model& model) {
  if (input.size() > kMaxBytes) return TooLarge();
  std::optional<Input> decoded = DecodeWideText(input);
  Input& source = decoded ? *decoded : input;
  const std::string_view file = source.Peek(kMaxBytes + 1);
  TRIHIT_RETURN_IF_ERROR(source.status());
  if (file.size() > kMaxBytes) return TooLarge();
  TRIHIT_ASSIGN_OR_RETURN(const Container container, OpenContainer(file));
  TRIHIT_RETURN_IF_ERROR(CheckDepth(container.json));
  try {
    return LoadContainer(container, folder, warn, model);
  } catch (const Json::exception& problem) {
    return Malformed(problem.what());
  }
}

}  // namespace trihit::formats
