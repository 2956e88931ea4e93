// trihit for C99, and for any language that can call C. It asks a server, meshes held in this
// process, or a server with those meshes as its fallback. docs/queries.md explains each query.
//
// Failure. A function that can fail returns a code, and trihit_last_error() says why.
//
// Structs. Each starts with its own size, which the caller sets, so that a later release can add
// members at the end. A library that is older than the caller accepts members that it does not know
// only if they are zero.
//
// Ownership. Text is UTF-8 and ends with a zero byte. A function copies what it needs of its
// arguments before it returns. Objects may be destroyed in any order, and destroying NULL does
// nothing.
//
// Threads. Any number of threads may use one querier at once. A request is for one thread at a
// time, and a scene must not change while it is being submitted.

#ifndef TRIHIT_TRIHIT_H_
#define TRIHIT_TRIHIT_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// One of gRPC's status codes. trihit/client.h says when each arises.
typedef int32_t trihit_code;
enum {
  TRIHIT_OK = 0,
  TRIHIT_CANCELLED = 1,
  TRIHIT_UNKNOWN = 2,
  TRIHIT_INVALID_ARGUMENT = 3,
  TRIHIT_DEADLINE_EXCEEDED = 4,
  TRIHIT_NOT_FOUND = 5,
  TRIHIT_ALREADY_EXISTS = 6,
  TRIHIT_PERMISSION_DENIED = 7,
  TRIHIT_RESOURCE_EXHAUSTED = 8,
  TRIHIT_FAILED_PRECONDITION = 9,
  TRIHIT_ABORTED = 10,
  TRIHIT_OUT_OF_RANGE = 11,
  TRIHIT_UNIMPLEMENTED = 12,
  TRIHIT_INTERNAL = 13,
  TRIHIT_UNAVAILABLE = 14,
  TRIHIT_DATA_LOSS = 15,
  TRIHIT_UNAUTHENTICATED = 16
};

// The message of this thread's latest failure. It lasts until the next one, and is never NULL.
const char* trihit_last_error(void);

// ---- Queriers ----

typedef struct trihit_querier trihit_querier;

// Give `servers`, `hold_meshes` or both. Any text may be NULL.
typedef struct trihit_options {
  uint32_t size;
  // If not 0, meshes are also held in this process. They answer what the servers do not.
  uint32_t hold_meshes;
  // Comma-separated: HOST:PORT, HOST for port 7341, or unix:PATH.
  const char* servers;
  // A token, or a file that holds one; not both.
  const char* token;
  const char* token_file;
  // Requests that have been submitted and have not ended. 0 means 256.
  uint32_t max_in_flight;
  // Any of the four texts below turns TLS on too. Without a CA file, the system's are trusted.
  uint32_t use_tls;
  const char* tls_ca_file;
  const char* tls_cert_file;
  const char* tls_key_file;
  const char* tls_server_name;
} trihit_options;

// Touches no network, so the servers need not be up.
trihit_code trihit_querier_create(const trihit_options* options, trihit_querier** querier);
void trihit_querier_destroy(trihit_querier* querier);

// Waits until a server answers, so that the first tick need not.
trihit_code trihit_connect(trihit_querier* querier, int64_t timeout_micros);

// ---- Meshes ----
//
// These block, so keep them out of a tick. A change goes to this process, if it holds meshes, and
// then to every server. It stays made here if a server fails it. `info` may be NULL.

enum { TRIHIT_UP_Y = 1, TRIHIT_UP_Z = 2 };

typedef struct trihit_mesh {
  uint32_t size;
  uint32_t up_axis;
  // Three floats a vertex.
  const float* vertices;
  size_t vertex_count;
  // Three vertex indices a triangle.
  const uint32_t* indices;
  size_t triangle_count;
  // With no names, every triangle is in one group named "default".
  const char* const* group_names;
  size_t group_count;
  // An index into `group_names` for each triangle, or NULL if there are no names.
  const uint32_t* groups;
} trihit_mesh;

typedef struct trihit_mesh_info {
  uint32_t size;
  uint32_t up_axis;
  uint64_t version;
  size_t triangle_count;
  // What trihit_result.groups refers to. They last until this thread fills another info.
  const char* const* group_names;
  size_t group_count;
} trihit_mesh_info;

trihit_code trihit_put_mesh(trihit_querier* querier, const char* name, const trihit_mesh* mesh,
                            trihit_mesh_info* info);
// Takes a .trimesh file, as `trihit bake` makes.
trihit_code trihit_put_mesh_file(trihit_querier* querier, const char* name, const char* path,
                                 trihit_mesh_info* info);
trihit_code trihit_get_mesh(trihit_querier* querier, const char* name, trihit_mesh_info* info);
trihit_code trihit_delete_mesh(trihit_querier* querier, const char* name);

// ---- Scenes ----

// A list of placements, each of which has any number of instances of one mesh. Instances are
// numbered from 0, through all the placements in order.
typedef struct trihit_scene trihit_scene;

trihit_code trihit_scene_create(trihit_scene** scene);
void trihit_scene_destroy(trihit_scene* scene);

// Replaces placement `index`, or adds one if that is the number that the scene has. An instance has
// twelve floats, which are the three rows of an affine matrix. A `mesh_version` of 0 accepts any.
trihit_code trihit_scene_place(trihit_scene* scene, size_t index, const char* mesh,
                               uint64_t mesh_version, const float* transforms,
                               size_t instance_count);

// Makes the matrix that scales, rotates by the quaternion x, y, z, w, and then translates.
trihit_code trihit_make_transform(const float position[3], const float rotation[4],
                                  const float scale[3], float transform[12]);

// ---- Queries ----

// Each kind, with the floats of one of its items and the parameters that it reads.
enum {
  TRIHIT_LOCATE = 1,   // 2: algorithm
  TRIHIT_THICK = 2,    // 3: half_thickness
  TRIHIT_NEAREST = 3,  // 3: max_distance
  TRIHIT_GROUND = 4,   // 3: step_up, max_drop
  TRIHIT_RAYCAST = 5,  // 6: any_hit
  TRIHIT_INSIDE = 6,   // 3
  TRIHIT_SWEEP = 7,    // 6: radius, half_axis
  TRIHIT_MOVE = 8      // 6: radius, height, step_up, step_down, max_slope_degrees, skin
};

// 0 is the server's default, and exact in this process.
enum {
  TRIHIT_ALGORITHM_EXACT = 1,
  TRIHIT_ALGORITHM_BARYCENTRIC = 2,
  TRIHIT_ALGORITHM_DOT_PRODUCT = 3,
  TRIHIT_ALGORITHM_PARAMETRIC = 4
};

// The optional columns of a result.
enum {
  TRIHIT_DETAIL_POSITIONS = 1,
  TRIHIT_DETAIL_NORMALS = 2,
  TRIHIT_DETAIL_WEIGHTS = 4,
  TRIHIT_DETAIL_GROUPS = 8,
  TRIHIT_DETAIL_CONTACT_NORMALS = 16
};

// Stands for an optional parameter that is not given.
#define TRIHIT_UNSET (-INFINITY)

// Start from trihit_make_query, since not every default is 0.
typedef struct trihit_query {
  uint32_t size;
  uint32_t kind;
  // A mesh or a scene. If `mesh_version` is not 0, the query fails unless the mesh has it.
  const char* mesh;
  uint64_t mesh_version;
  const trihit_scene* scene;
  // Points or segments, and how many. A segment is its start and then its end.
  const float* items;
  size_t item_count;
  // A sum of TRIHIT_DETAIL_ bits.
  uint32_t details;
  // Each item gets this many entries in a row.
  uint32_t max_hits;

  // The filter.
  const char* const* only_groups;
  size_t only_group_count;
  const char* const* skip_groups;
  size_t skip_group_count;
  const uint32_t* skip_instances;
  size_t skip_instance_count;

  uint32_t algorithm;
  uint32_t any_hit;
  float half_thickness;
  float max_distance;
  float step_up;
  float max_drop;
  float radius;
  float half_axis[3];
  float height;
  float step_down;
  // For a move, the steepest ground. For other kinds, a filter that hides what is steeper.
  float max_slope_degrees;
  float skin;
} trihit_query;

// The parameters that have no default are NaN, and the query fails unless they are set.
static inline trihit_query trihit_make_query(uint32_t kind, const float* items, size_t item_count) {
  trihit_query query;
  memset(&query, 0, sizeof(query));
  query.size = sizeof(query);
  query.kind = kind;
  query.items = items;
  query.item_count = item_count;
  query.max_hits = 1;
  query.half_thickness = query.step_up = query.radius = query.height = NAN;
  query.max_distance = query.max_drop = INFINITY;
  query.step_down = query.max_slope_degrees = query.skin = TRIHIT_UNSET;
  return query;
}

// ---- Requests ----

// Holds one request and then its answers. Use it again for each tick.
typedef struct trihit_request trihit_request;

trihit_code trihit_request_create(trihit_querier* querier, trihit_request** request);
void trihit_request_destroy(trihit_request* request);

// Discards the request's last answers, and sends the queries. It never waits for a server.
trihit_code trihit_submit(trihit_request* request, const trihit_query* queries, size_t query_count,
                          int64_t timeout_micros);

// Sets `ended` to 1 or 0. It never waits for a server, but it runs the fallback.
trihit_code trihit_poll(trihit_request* request, int32_t* ended);

enum { TRIHIT_SOURCE_NONE = 0, TRIHIT_SOURCE_SERVER = 1, TRIHIT_SOURCE_ENGINE = 2 };

typedef struct trihit_response {
  uint32_t size;
  uint32_t source;
  // Why the server's answer was of no use, if the fallback has answered. Otherwise it is empty.
  const char* server_failure;
  // What the server spent between reading the request and answering it.
  int64_t server_micros;
} trihit_response;

// Waits for the server until the deadline, and then runs the fallback if it has to. It fails if the
// request has failed as a whole. `response` may be NULL.
trihit_code trihit_wait(trihit_request* request, trihit_response* response);

// A triangle is an index, or one of these. Only a miss means that nothing is there.
enum { TRIHIT_MISS = -1, TRIHIT_INVALID_POINT = -2 };

enum {
  TRIHIT_CONTACT_WALL = 1,
  TRIHIT_CONTACT_CEILING = 2,
  TRIHIT_CONTACT_PUSHED = 4,
  TRIHIT_CONTACT_STUCK = 8,
  TRIHIT_CONTACT_CUT_SHORT = 16
};

// The columns last until the request is submitted again or destroyed. Each is NULL if the query
// does not fill it. Where there is no hit, floats are NaN, and groups and instances are -1.
typedef struct trihit_result {
  uint32_t size;
  // For a scene, the number of its placements and the version of each one's mesh.
  uint32_t scene_version_count;
  const uint64_t* scene_versions;
  // 0 for a scene.
  uint64_t mesh_version;
  // The number of items times `max_hits`.
  size_t entry_count;
  const int32_t* triangles;
  const float* distances;
  const float* heights;
  const int32_t* groups;
  const int32_t* instances;
  const uint32_t* contacts;
  // These have three floats an entry.
  const float* positions;
  const float* normals;
  const float* weights;
  const float* contact_normals;
  const float* ends;
} trihit_result;

// Waits as trihit_wait does, and gives the answers to one query. If that query has failed, it
// returns why, and the result has no entries.
trihit_code trihit_get_result(trihit_request* request, size_t query_index, trihit_result* result);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*,readability-identifier-naming)

#endif  // TRIHIT_TRIHIT_H_
