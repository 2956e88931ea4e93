#ifndef TRIHIT_PROTO_MODEL_RESULT_VIEW_H_
#define TRIHIT_PROTO_MODEL_RESULT_VIEW_H_

#include "trihit/query.h"

namespace trihit {

// Where answers are written: the columns of a Result, or of a response on its way out. Each has
// room for all of the query's items, or is null if the query does not fill it.
struct ResultView {
  Outcome* outcomes = nullptr;
  float* distances = nullptr;
  float* heights = nullptr;
  Vec3* positions = nullptr;
  Vec3* normals = nullptr;
  Vec3* weights = nullptr;
  int32_t* groups = nullptr;
};

// Sizes the columns of `result` for `query`, keeping their memory.
ResultView ShapeResult(const Query& query, Result& result);

}  // namespace trihit

#endif  // TRIHIT_PROTO_MODEL_RESULT_VIEW_H_
