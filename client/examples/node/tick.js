// Uploads a floor with a wall on it, and asks one tick's queries on a stream.

import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const MISS = -1; // Any other negative triangle marks an invalid point.

function fail(error) {
  console.error(error.message);
  process.exit(1);
}

function show(kind, triangles, values) {
  triangles.forEach((triangle, i) => {
    if (triangle >= 0) console.log(`${kind}: triangle ${triangle} at ${values[i]}`);
    else console.log(`${kind}: ${triangle === MISS ? "miss" : "invalid"}`);
  });
}

const address = process.argv[2] ?? fail({ message: "Usage: node tick.js HOST:PORT" });
const definition = protoLoader.loadSync("trihit/v1/mesh.proto", {
  includeDirs: [fileURLToPath(new URL("../../../proto", import.meta.url))],
  longs: String, // A mesh's version does not fit a Number.
  arrays: true,
});
const { MeshService, CollisionService } = grpc.loadPackageDefinition(definition).trihit.v1;
const connect = (Service) =>
  new Service(address, grpc.credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
const options = { deadline: Date.now() + 10_000 };

const floor = [-9, 0, -9, 0, 0, 9, 9, 0, -9];
const wall = [2, 0, -9, 2, 0, 9, 2, 9, 0];
await new Promise((resolve) => {
  const upload = connect(MeshService).putMesh(options, (error) => (error ? fail(error) : resolve()));
  upload.end({
    header: { name: "yard", upAxis: "UP_AXIS_Y", vertexCount: 6, triangleCount: 2 },
    chunk: { vertices: [...floor, ...wall], indices: [0, 1, 2, 3, 4, 5] },
  });
});

const stream = connect(CollisionService).streamQueries(options).on("error", fail);
stream.end({
  id: 1,
  queries: [
    { mesh: "yard", ground: { points: [0, 1, 0, 50, 1, 0], stepUp: 0.5 } },
    { mesh: "yard", raycast: { segments: [0, 1, 0, 5, 1, 0] } },
  ],
});
for await (const response of stream) {
  for (const part of [response, ...response.results]) if (part.error) fail(part.error);
  const [ground, raycast] = response.results;
  show("ground", ground.triangles, ground.heights);
  show("raycast", raycast.triangles, raycast.distances);
}
