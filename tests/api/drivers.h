// A driver is a program in C, C# or Python that asks a fixed list of queries about the files
// points, segments and keep.trimesh of a folder. It is run as DRIVER COMMAND FOLDER [SERVER].
//
//   bits   Asks every kind, of the mesh and of a scene, and writes all columns to standard output.
//   time   Prints the median time of a tick, in microseconds.

#pragma once

#include <string>
#include <vector>

#include "tests/support/processes/server_process.h"
#include "trihit/client.h"

namespace trihit::testing {

enum class Language { kC, kCsharp, kPython };

// Where `./run test csharp` has left a project's program, or else empty.
std::string CsharpProgram(const std::string& project);

// Lets a program find the C library and the Python package of this build.
ProcessOptions WithLibraries();

// A server with the sample level, and the drivers' files.
class Drivers {
 public:
  static constexpr size_t kItems = 4000;
  static constexpr int kTimedTicks = 400;

  Drivers();

  // Without `uses_server`, the driver holds the mesh itself.
  ProcessResult Run(Language language, const std::string& command, bool uses_server = true) const;

  // What `bits` and `time` ask.
  std::vector<MeshQuery> EveryKind() const;
  std::vector<MeshQuery> Tick() const;

  const ServerProcess& server() const { return server_; }
  const Client& client() const { return client_; }
  const Mesh& mesh() const { return mesh_; }

 private:
  const ServerProcess server_{{"--threads", "1"}};
  const Client client_ = *Client::Create({.servers = server_.address()});
  const TempDir folder_;
  const Mesh mesh_;
  const Scene scene_;
  std::vector<Vec3> points_;
  std::vector<Segment> segments_;
};

}  // namespace trihit::testing
