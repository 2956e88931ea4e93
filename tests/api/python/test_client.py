"""The Python package against real servers. Usage: test_client.py TRIHITD, with stubs as trihit.v1 on the path."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from google.protobuf import descriptor_pool

import trihit
from trihit import _results, _wire

TRIHITD = sys.argv.pop(1)
PATIENCE = 150
ABOVE = [(1, 99, 2)]


def floor(height):
    return [(-10, height, -10), (0, height, 10), (10, height, -10)], [(0, 1, 2)]


class ClientTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.address = f"unix:{self.folder}/socket"
        self.server = self.start()
        self.client = self.connect()
        self.info = self.client.put_mesh("floor", *floor(1))

    def start(self, *flags):
        flags = flags or ("--listen", self.address, "--data-dir", self.folder / "meshes")
        server = subprocess.Popen([TRIHITD, "--request-timeout=2m", *flags], stdout=subprocess.PIPE, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        server.address = server.stdout.readline().split()[-1]
        return server

    def connect(self, address=None, **options):
        client = trihit.Client(address or self.address, **{"timeout": PATIENCE, **options})
        self.addCleanup(client.close)
        return client

    def height(self, client=None):
        return (client or self.client).ground("floor", ABOVE, step_up=0).heights[0]

    def test_a_miss_an_invalid_point_and_a_missing_column_never_look_alike(self):
        result = self.client.ground("floor", [(1, 5, 2), (99, 5, 2), (np.nan, 5, 2)], step_up=0)
        np.testing.assert_array_equal([result.hit, result.miss, result.invalid], np.eye(3))
        np.testing.assert_array_equal(result.heights, [1, np.nan, np.nan])
        self.assertEqual(result.mesh_version, self.info.version)
        self.assertFalse(hasattr(result, "distances"))
        result.heights[0] += 1

    def test_arrays_are_taken_as_people_have_them(self):
        points = np.array([(1, 5, 2), (99, 5, 2)])
        for given in points, points.tolist(), points.astype(">f8"), np.asfortranarray(points), points[::-1][::-1]:
            self.assertEqual(self.client.ground("floor", given, step_up=0).triangles.tolist(), [0, -1])
        self.assertEqual(self.client.nearest("floor", (1, 5, 2)).distances.tolist(), [4])
        self.assertEqual(self.client.raycast("floor", [(1, 5, 2), (1, 0, 2)]).distances.tolist(), [4])
        self.assertEqual(self.client.nearest("floor", [], details="normals", max_hits=2).normals.shape, (0, 2, 3))
        self.assertTrue(self.client.nearest("floor", ABOVE, filter=trihit.Filter(skip_groups="default")).miss[0])
        for wrong in points.T, points.ravel(), "points", [(1, 2, 3), (1, 2)]:
            self.assertRaisesRegex(trihit.InvalidArgumentError, "points", self.client.nearest, "floor", wrong)

    def test_each_failure_has_the_exception_of_its_code_and_spares_the_stream(self):
        client = self.client
        self.assertRaises(trihit.NotFoundError, client.nearest, "absent", ABOVE)
        self.assertRaises(trihit.AbortedError, client.nearest, "floor", ABOVE, mesh_version=7)
        self.assertRaises(trihit.FailedPreconditionError, client.inside, "floor", ABOVE)
        self.assertRaisesRegex(ValueError, "step_up", client.ground, "floor", ABOVE, step_up=-1)
        self.assertRaisesRegex(ValueError, "normals", client.nearest, "floor", ABOVE, details=["normal"])
        self.assertRaisesRegex(ValueError, "one address", trihit.Client, "a:1,b:2")
        too_many = trihit.Scene([trihit.Placement("floor", np.zeros((32769, 3, 4)))])
        self.assertRaisesRegex(trihit.ResourceExhaustedError, "32768 instances", client.nearest, too_many, ABOVE)
        with self.assertRaisesRegex(trihit.NotFoundError, "query 1"):
            client.tick([trihit.Nearest("floor", ABOVE), trihit.Nearest("absent", ABOVE)])
        self.assertEqual(self.height(), 1)
        client.close()
        self.assertRaises(trihit.CancelledError, self.height)

    def test_a_tick_past_every_limit_of_a_message_is_answered_in_order(self):
        points = np.zeros((150_000, 3), np.float32)
        points[:, 1] = np.arange(len(points)) + 1
        far = np.tile(trihit.transform((0, -1e6, 0)), (20_000, 1, 1))
        scenes = [trihit.Scene([trihit.Placement("floor"), trihit.Placement("floor", far)]) for _ in range(3)]
        queries = [trihit.Ground("floor", points[i], step_up=0) for i in range(1100)]
        queries += [trihit.Nearest(target, points[:3]) for target in scenes] + [trihit.Nearest("floor", points)]
        *_, on_scene, large = self.client.tick(queries)
        np.testing.assert_array_equal(large.distances, np.arange(len(points)))
        self.assertEqual((on_scene.instances.tolist(), on_scene.scene_versions), ([0] * 3, [self.info.version] * 2))

    def test_the_parts_of_a_tick_never_mix_versions(self):
        send, sent = self.client._send_until, []

        def replacing_in_between(deadline, requests):
            first = send(deadline, requests[:1])
            sent.append(self.client.put_mesh("floor", *floor(2)))
            return first + send(deadline, requests[1:])

        self.client._send_until = replacing_in_between
        heights = self.client.ground("floor", ABOVE * 70_000, step_up=0).heights
        self.assertEqual((set(heights), len(sent)), ({2}, 2))

    def test_meshes_are_uploaded_in_chunks_listed_and_deleted(self):
        vertices = np.random.default_rng(1).random((400_000, 3))
        info = self.client.put_mesh("big", vertices, [(0, 1, 399_999)] * 2, up_axis="z", group_names=["a", "ü"],
                                    groups=[1, 1], expected_version=0)
        self.assertEqual((info.up_axis, info.groups[1].name, info.groups[1].triangle_count), ("z", "ü", 2))
        self.assertEqual(self.client.get_mesh("big"), info)
        self.assertRaises(trihit.AbortedError, self.client.put_mesh, "big", *floor(1), expected_version=0)
        for triangles in [(0, 1, -1)], [(0, 1, 2.5)], [0, 1, 2], [(0, 1, 3)]:
            self.assertRaises(trihit.InvalidArgumentError, self.client.put_mesh, "bad", floor(1)[0], triangles)
        self.client.delete_mesh("big")
        self.assertEqual([mesh.name for mesh in self.client.list_meshes()], ["floor"])

    def test_a_tick_outlives_its_server_until_its_deadline(self):
        self.assertEqual(self.height(), 1)
        self.server.kill()
        self.server.wait()
        self.assertRaisesRegex(trihit.UnavailableError, "socket", self.height, self.connect(timeout=1))
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(self.height)
            self.start()
            self.assertEqual(waiting.result(), 1)

    def test_a_late_answer_goes_to_no_other_tick(self):
        self.assertEqual(self.height(), 1)
        self.server.send_signal(signal.SIGSTOP)
        os.waitpid(self.server.pid, os.WUNTRACED)
        self.assertRaises(trihit.DeadlineExceededError, self.client.tick, [trihit.Nearest("floor", ABOVE)], 0.05)
        self.server.send_signal(signal.SIGCONT)
        self.assertEqual(self.height(), 1)

    def test_threads_share_one_stream_and_each_gets_its_own_answers(self):
        with ThreadPoolExecutor(4) as pool:
            distances = pool.map(lambda y: self.client.nearest("floor", (0, y + 1, 0)).distances[0], range(200))
            self.assertEqual(list(distances), list(range(200)))
        self.assertIn("trihit-read", [thread.name for thread in threading.enumerate()])

    def test_tokens_and_tls(self):
        cert, key, token = (self.folder / name for name in ("cert", "key", "token"))
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc",
                        "-subj", "/CN=trihit.test", "-out", cert, "-keyout", key], check=True, capture_output=True)
        token.write_bytes(b"\xef\xbb\xbfa-token-for-changes\r\n")
        address = self.start("--listen", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert,
                             "--admin-token-file", token).address
        tls = trihit.Tls(ca_file=cert, cert_file=cert, key_file=key, server_name="trihit.test")
        self.connect(address, tls=tls, token_file=token).put_mesh("floor", *floor(3))
        self.assertEqual(self.height(self.connect(address, tls=tls)), 3)
        self.assertRaises(trihit.UnauthenticatedError, self.height, self.connect(address, tls=tls, token="wrong"))
        self.assertRaises(trihit.UnavailableError, self.connect(address).list_meshes)


class WireTest(unittest.TestCase):
    def test_the_schema_is_the_contracts_and_stays_out_of_the_default_pool(self):
        pool = descriptor_pool.Default()
        self.assertRaises(KeyError, pool.FindMessageTypeByName, "trihit.Query")
        self.assertRaises(KeyError, pool.FindMessageTypeByName, "trihit.v1.Query")
        from trihit.v1 import mesh_pb2  # noqa: F401
        for name, message in _wire.MESSAGES.items():
            theirs = pool.FindMessageTypeByName(f"trihit.v1.{name}").fields_by_name
            for ours in message.DESCRIPTOR.fields:
                field = theirs[ours.name]
                is_array = field.label == field.LABEL_REPEATED
                kind = field.TYPE_INT32 if field.type == field.TYPE_ENUM else field.type
                self.assertEqual(ours.number, field.number, field.full_name)
                self.assertTrue(ours.type == kind or (is_array and ours.type == ours.TYPE_BYTES), field.full_name)

    def test_contact_bits_of_a_later_release_are_read(self):
        self.assertEqual(_results._varints(bytearray(b"\x01\x80\x01\x00\x81\x80\x01")).tolist(), [1, 128, 0, 16385])


if __name__ == "__main__":
    unittest.main()
