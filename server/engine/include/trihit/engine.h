// trihit's queries in your own process: the same types and the same answers as a server's, with no
// gRPC. For a chain of dependent queries, or while the server is away.

#ifndef TRIHIT_ENGINE_H_
#define TRIHIT_ENGINE_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "trihit/mesh.h"
#include "trihit/query.h"
#include "trihit/scene.h"
#include "trihit/status.h"

namespace trihit {

class IndexedMesh;
class IndexedScene;

// One mesh with its indexes. It never changes, so any number of threads may use it at once. Copies
// share the mesh, and the last one frees it.
class Engine {
 public:
  struct Options {
    // Threads that build the indexes, the caller's included. Queries use only the caller's.
    int build_threads = 1;
    // Whether to build the index that only Locate's three classic algorithms read. It takes up to
    // 76 bytes a triangle. Without it they give the same answers, several times more slowly.
    bool classic_index = true;
  };

  // Fails with kInvalidArgument or kResourceExhausted, naming what is wrong with the mesh.
  static StatusOr<Engine> Create(Mesh mesh);
  static StatusOr<Engine> Create(Mesh mesh, const Options& options);

  const Mesh& mesh() const;
  const MeshInfo& info() const;

  // Answers any number of points. The thread's rounding and denormal modes do not change the
  // answers, and are left as they were. Takes up to 128 KiB of stack. Fails with kInvalidArgument,
  // or with kFailedPrecondition for Inside on a mesh with no closed group.
  StatusOr<Result> Run(const Query& query) const;

  // The same, reusing the memory of `result`. After a failure, all its outcomes are invalid.
  Status Run(const Query& query, Result& result) const;

 private:
  friend class SceneEngine;

  explicit Engine(std::shared_ptr<const IndexedMesh> indexed);

  std::shared_ptr<const IndexedMesh> indexed_;
};

// A scene of meshes that Engines hold. Any number of threads may call Run at once, but not during
// Place. A copy is cheap and keeps the scene as it stood, which suits lag compensation.
class SceneEngine {
 public:
  // The meshes that a Placement may name.
  using Meshes = std::map<std::string, Engine, std::less<>>;

  // Run fails with kFailedPrecondition until a scene has been placed.
  explicit SceneEngine(Meshes meshes);

  // Replaces the scene. To move some instances, change their transforms and call this again, since
  // it redoes only the placements that differ from those at the same index before. It fails as a
  // server would, with kNotFound, kAborted, kInvalidArgument or kResourceExhausted, and keeps the
  // old scene.
  Status Place(const Scene& scene);

  // These are as Engine's, and also fill Result::instances.
  StatusOr<Result> Run(const Query& query) const;
  Status Run(const Query& query, Result& result) const;

 private:
  std::shared_ptr<const Meshes> meshes_;
  std::shared_ptr<const IndexedScene> scene_;
};

}  // namespace trihit

#endif  // TRIHIT_ENGINE_H_
