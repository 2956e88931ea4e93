// trihit's queries in your own process: the same types and the same answers as a server's, with no
// gRPC. For a chain of dependent queries, or while the server is away.

#ifndef TRIHIT_ENGINE_H_
#define TRIHIT_ENGINE_H_

#include <memory>

#include "trihit/mesh.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

class IndexedMesh;

// One mesh with its indexes. It never changes, so any number of threads may use it at once. Copies
// share the mesh, and the last one frees it.
class Engine {
 public:
  struct Options {
    // Threads that build the indexes, the caller's included. Queries use only the caller's.
    int build_threads = 1;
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
  explicit Engine(std::shared_ptr<const IndexedMesh> indexed);

  std::shared_ptr<const IndexedMesh> indexed_;
};

}  // namespace trihit

#endif  // TRIHIT_ENGINE_H_
