// The input is the messages of one upload, with "----" between them. A separator lets the fuzzer
// change a message's length in one step, as a length prefix would not.

#include "proto/codec/mesh_codec.h"
#include "proto/model/mesh_version.h"
#include "tests/fuzz/server/require.h"
#include "tests/fuzz/server/scripted_server.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit::testing {
namespace {

std::vector<std::string_view> Split(std::string_view bytes) {
  constexpr std::string_view kSeparator = "----";
  std::vector<std::string_view> messages;
  for (size_t end = 0; (end = bytes.find(kSeparator)) != std::string_view::npos;) {
    messages.push_back(bytes.substr(0, end));
    bytes.remove_prefix(end + kSeparator.size());
  }
  messages.push_back(bytes);
  return messages;
}

Mesh Download(ScriptedServer& server, const std::string& name) {
  v1::DownloadMeshRequest request;
  request.set_name(name);
  const auto outcome = server.Run(handlers::DownloadMesh, {request.SerializeAsString()});
  outcome.status.CheckOk();
  std::optional<MeshAssembler> assembler;
  for (const std::string& bytes : outcome.responses) {
    v1::DownloadMeshResponse response;
    ParseGuarded(bytes, response).CheckOk();
    if (!assembler) assembler = *MeshAssembler::Create(response.header());
    assembler->Add(response.chunk()).CheckOk();
  }
  return *std::move(*assembler).Finish();
}

void Upload(std::string_view bytes) {
  static ScriptedServer server;
  const ScriptedServer::Outcome outcome = server.Run(handlers::PutMesh, Split(bytes));
  if (outcome.status.ok()) {
    v1::PutMeshResponse response;
    ParseGuarded(outcome.responses.at(0), response).CheckOk();
    const v1::MeshInfo& info = response.mesh();
    Require(MeshVersion(Download(server, info.name())) == info.version(), "it downloads the same");
    server.store().Delete(info.name()).CheckOk();
  }
  Require(outcome.status.code() != StatusCode::kInternal, "nothing was thrown");
  Require(server.store().catalog().size() == 0, "a failed upload stores nothing");
  Require(server.store().memory().used() == 0, "all memory is given back");
}

}  // namespace
}  // namespace trihit::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  trihit::testing::Upload({reinterpret_cast<const char*>(data), size});
  return 0;
}
