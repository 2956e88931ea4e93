// The calls and messages that the server's tests share.

#pragma once

#include <ostream>

#include "tests/e2e/server/wire.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/processes/server_process.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit {

inline void PrintTo(StatusCode code, std::ostream* out) { *out << StatusCodeName(code); }

}  // namespace trihit

namespace trihit::testing {

inline constexpr const char* kStreamQueries = "/trihit.v1.CollisionService/StreamQueries";
inline constexpr const char* kRunQueries = "/trihit.v1.CollisionService/RunQueries";
inline constexpr const char* kPutMesh = "/trihit.v1.MeshService/PutMesh";

// A call of one request and one response.
Status Ask(const Wire& wire, const std::string& method, const WireCall::Message& request,
           WireCall::Message& response);

// The first message of an upload, with no chunk.
v1::PutMeshRequest HeaderOf(const std::string& name, const Mesh& mesh);

// Sends the rest of the upload, and ends it.
Status FinishUpload(WireCall& upload, const Mesh& mesh);

Status Put(const Wire& wire, const std::string& name, const Mesh& mesh);
Status Delete(const Wire& wire, const std::string& name);
StatusOr<v1::GetServerInfoResponse> ServerInfo(const Wire& wire);
bool IsServing(const Wire& wire);

// Drops `count` points onto a Floor.
v1::QueryRequest GroundRequest(const std::string& mesh, int count = 1);

// Of the Floor of that name.
StatusOr<float> HeightOf(const Wire& wire, const std::string& mesh);

// The response to one request on a stream. Throws if the stream ends instead.
v1::QueryResponse Exchange(WireCall& stream, const v1::QueryRequest& request);

// Of the request as a whole.
inline StatusCode CodeOf(const v1::QueryResponse& response) {
  return static_cast<StatusCode>(response.error().code());
}

// Uploads a mesh of which every triangle is equally near, and returns a request for a minute's work
// on it.
v1::QueryRequest PrepareHeavyRequest(const Wire& wire);

// Returns once the server has worked on it for a while.
void StartHeavyRequest(const ServerProcess& server, WireCall& call,
                       const v1::QueryRequest& request);

}  // namespace trihit::testing
