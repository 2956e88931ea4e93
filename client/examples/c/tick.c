// Uploads a floor and a wall, and walks a player into the wall.
//
//   cc tick.c $(pkg-config --cflags --libs trihit) -o tick && ./tick 127.0.0.1:7341

#include <stdio.h>
#include <stdlib.h>
#include <trihit/trihit.h>

static void Check(trihit_code code) {
  if (code == TRIHIT_OK) return;
  fprintf(stderr, "tick: %s\n", trihit_last_error());
  exit(1);
}

static void PutTriangle(trihit_querier* querier, const char* name, const float corners[9]) {
  const uint32_t indices[] = {0, 1, 2};
  const trihit_mesh mesh = {.size = sizeof(mesh),
                            .up_axis = TRIHIT_UP_Y,
                            .vertices = corners,
                            .vertex_count = 3,
                            .indices = indices,
                            .triangle_count = 1};
  Check(trihit_put_mesh(querier, name, &mesh, NULL));
}

int main(int argc, char** argv) {
  // With hold_meshes, this process answers any tick that the server does not.
  const trihit_options options = {
      .size = sizeof(options), .servers = argc > 1 ? argv[1] : "127.0.0.1:7341", .hold_meshes = 1};
  trihit_querier* querier;
  Check(trihit_querier_create(&options, &querier));
  PutTriangle(querier, "floor", (const float[]){-9, 0, -9, 0, 0, 9, 9, 0, -9});
  PutTriangle(querier, "wall", (const float[]){0, 0, -9, 0, 0, 9, 0, 9, 0});

  const float in_place[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
  const float at_x_2[12] = {1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 1, 0};
  trihit_scene* scene;
  Check(trihit_scene_create(&scene));
  Check(trihit_scene_place(scene, 0, "floor", 0, in_place, 1));
  Check(trihit_scene_place(scene, 1, "wall", 0, at_x_2, 1));
  trihit_request* request;
  Check(trihit_request_create(querier, &request));

  // A game does this part in each tick.
  const float steps[] = {0, 0.1F, 0, 5, -1, 0};
  const float feet[] = {0, 1, 0, 50, 1, 0};
  trihit_query queries[] = {trihit_make_query(TRIHIT_MOVE, steps, 1),
                            trihit_make_query(TRIHIT_GROUND, feet, 2)};
  queries[0].scene = scene;
  queries[0].radius = 0.4F;
  queries[0].height = 1.8F;
  queries[0].step_up = 0.35F;
  queries[1].mesh = "floor";
  queries[1].step_up = 0.35F;
  Check(trihit_submit(request, queries, 2, /*timeout_micros=*/10000000));

  trihit_response response = {.size = sizeof(response)};
  trihit_result moved = {.size = sizeof(moved)};
  trihit_result ground = {.size = sizeof(ground)};
  Check(trihit_wait(request, &response));
  Check(trihit_get_result(request, 0, &moved));
  Check(trihit_get_result(request, 1, &ground));
  printf("the %s answered\n", response.source == TRIHIT_SOURCE_SERVER ? "server" : "engine");
  printf("move: x = %.2f, %s\n", moved.ends[0],
         moved.contacts[0] & TRIHIT_CONTACT_WALL ? "at a wall" : "in the open");
  for (size_t i = 0; i < ground.entry_count; ++i) {
    if (ground.triangles[i] >= 0) printf("ground: %g\n", ground.heights[i]);
    if (ground.triangles[i] == TRIHIT_MISS) printf("ground: miss\n");
  }

  trihit_request_destroy(request);
  trihit_scene_destroy(scene);
  trihit_querier_destroy(querier);
  return 0;
}
