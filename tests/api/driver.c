// The driver in C99. drivers.h says what it does.

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <trihit/trihit.h>
#include <unistd.h>

enum { kItems = 4000, kKinds = 9, kTimedTicks = 400, kTimeoutMicros = 150000000 };

static float points[3 * kItems];
static float segments[6 * kItems];

static void Check(trihit_code code) {
  if (code == TRIHIT_OK) return;
  fprintf(stderr, "%s\n", trihit_last_error());
  exit(1);
}

static void Load(const char* path, void* data, size_t bytes) {
  FILE* file = fopen(path, "rb");
  if (file == NULL || fread(data, bytes, 1, file) != 1) exit(2);
  fclose(file);
}

static void WriteBits(trihit_request* request) {
  float transforms[2][12] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}};
  Check(trihit_make_transform((float[]){1, 2, 3}, (float[]){0.1F, 0.7F, 0.2F, 0.6F},
                              (float[]){1, 2, 0.5F}, transforms[1]));
  trihit_scene* scene;
  Check(trihit_scene_create(&scene));
  for (size_t i = 0; i < 2; ++i) Check(trihit_scene_place(scene, i, "keep", 0, transforms[i], 1));

  const uint32_t kinds[kKinds] = {TRIHIT_LOCATE, TRIHIT_THICK,   TRIHIT_NEAREST,
                                  TRIHIT_GROUND, TRIHIT_RAYCAST, TRIHIT_RAYCAST,
                                  TRIHIT_INSIDE, TRIHIT_SWEEP,   TRIHIT_MOVE};
  trihit_query q[2 * kKinds];
  for (size_t i = 0; i < kKinds; ++i)
    q[i] = trihit_make_query(kinds[i], i < 4 || i == 6 ? points : segments, kItems);
  q[0].algorithm = TRIHIT_ALGORITHM_BARYCENTRIC;
  q[0].details = TRIHIT_DETAIL_WEIGHTS;
  q[1].half_thickness = 0.5F;
  q[1].details = TRIHIT_DETAIL_POSITIONS | TRIHIT_DETAIL_NORMALS;
  q[2].max_distance = 0.75F;
  q[2].details = q[6].details = TRIHIT_DETAIL_GROUPS;
  q[2].max_hits = 3;
  q[3].step_up = q[8].step_up = 0.35F;
  q[3].max_drop = 1;
  q[3].skip_groups = (const char*[]){"hall-floor"};
  q[3].skip_group_count = 1;
  q[3].max_slope_degrees = 45;
  q[4].only_groups = (const char*[]){"door", "upper-floor"};
  q[4].only_group_count = 2;
  q[5].any_hit = 1;
  q[7].radius = 0.3F;
  q[7].half_axis[1] = 0.5F;
  q[7].half_axis[2] = 0.1F;
  q[7].details = TRIHIT_DETAIL_CONTACT_NORMALS;
  q[8].radius = 0.4F;
  q[8].height = 1.8F;
  q[8].step_down = 0.2F;
  q[8].max_slope_degrees = 30;
  q[8].skin = 0.03F;
  for (size_t i = 0; i < kKinds; ++i) {
    q[kKinds + i] = q[i];
    q[kKinds + i].scene = scene;
    q[i].mesh = "keep";
  }
  q[2 * kKinds - 1].skip_instances = (const uint32_t[]){0};
  q[2 * kKinds - 1].skip_instance_count = 1;
  Check(trihit_submit(request, q, 2 * kKinds, kTimeoutMicros));
  trihit_scene_destroy(scene);

  for (size_t i = 0; i < 2 * kKinds; ++i) {
    trihit_result r = {.size = sizeof(r)};
    Check(trihit_get_result(request, i, &r));
    const void* columns[] = {r.triangles, r.distances, r.heights,  r.positions,
                             r.normals,   r.weights,   r.groups,   r.contact_normals,
                             r.ends,      r.contacts,  r.instances};
    const size_t bytes[] = {4, 4, 4, 12, 12, 12, 4, 12, 12, 4, 4};
    for (size_t column = 0; column < 11; ++column) {
      if (columns[column] != NULL) fwrite(columns[column], bytes[column], r.entry_count, stdout);
    }
  }
}

static double Micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int Compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void PrintTime(trihit_request* request) {
  double times[kTimedTicks];
  for (size_t tick = 0; tick < 2 * kTimedTicks; ++tick) {
    const double start = Micros();
    trihit_query q[] = {trihit_make_query(TRIHIT_GROUND, points, kItems / 4),
                        trihit_make_query(TRIHIT_RAYCAST, segments, kItems / 2),
                        trihit_make_query(TRIHIT_NEAREST, points, kItems / 4)};
    q[0].mesh = q[1].mesh = q[2].mesh = "keep";
    q[0].step_up = 0.35F;
    Check(trihit_submit(request, q, 3, kTimeoutMicros));
    trihit_result result = {.size = sizeof(result)};
    for (size_t i = 0; i < 3; ++i) Check(trihit_get_result(request, i, &result));
    times[tick % kTimedTicks] = Micros() - start;
  }
  qsort(times, kTimedTicks, sizeof(double), Compare);
  printf("%f\n", times[kTimedTicks / 2]);
}

int main(int argc, char** argv) {
  if (argc < 3 || chdir(argv[2]) != 0) return 2;
  Load("points", points, sizeof(points));
  Load("segments", segments, sizeof(segments));
  const trihit_options options = {
      .size = sizeof(options), .servers = argv[3], .hold_meshes = argc == 3};
  trihit_querier* querier;
  trihit_request* request;
  Check(trihit_querier_create(&options, &querier));
  if (argc == 3) Check(trihit_put_mesh_file(querier, "keep", "keep.trimesh", NULL));
  Check(trihit_request_create(querier, &request));
  trihit_querier_destroy(querier);
  (strcmp(argv[1], "bits") == 0 ? WriteBits : PrintTime)(request);
  trihit_request_destroy(request);
  return 0;
}
