// Requests whose answers show which request they belong to, and small things that client tests
// share.

#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tests/support/processes/process.h"
#include "trihit/client.h"

namespace trihit::testing {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

// Triangle i holds the point (i, 0), as FakeServer pretends.
inline Mesh NumberedMesh(uint32_t triangles) {
  Mesh mesh{.up_axis = UpAxis::kZ};
  for (uint32_t i = 0; i < triangles; ++i) {
    const auto x = static_cast<float>(i);
    mesh.vertices.insert(mesh.vertices.end(), {{x - 0.25F, -1, 0}, {x + 0.25F, -1, 0}, {x, 1, 0}});
    mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  return mesh;
}

inline std::vector<Vec2> NumberedPoints(size_t count) {
  std::vector<Vec2> points(count);
  for (size_t i = 0; i < count; ++i) points[i].x = static_cast<float>(i);
  return points;
}

// Asks the mesh "numbered" for triangle `number`.
inline Pending Ask(const Client& client, int number, std::chrono::nanoseconds timeout = kPatience) {
  const Vec2 points[] = {{static_cast<float>(number), 0}};
  const MeshQuery request[] = {{"numbered", {Locate{points}}}};
  return client.Submit(request, timeout);
}

// The triangle's number or the failure's code, as text that a failed test can show.
inline std::string Told(const Response& response) {
  const StatusOr<Result>& result = response.results.at(0);
  return result.ok() ? std::to_string(result->outcomes.at(0).triangle())
                     : std::string(StatusCodeName(result.status().code()));
}

// A client that does not give up on a server just because the machine is busy.
inline Client Patient(ClientOptions options) {
  options.connect_timeout = kPatience;
  return *Client::Create(options);
}

inline Client Connected(const ClientOptions& options) {
  Client client = Patient(options);
  client.Connect(kPatience).CheckOk();
  return client;
}

}  // namespace trihit::testing
