"""Uploads a puzzle on a new connection with gRPC's default settings, and prints the seconds to its summary.

    timed-upload.py HOST:PORT PUZZLE.txt [AUTHORITY.pem]
"""

import sys
import time

import grpc
from puzzled.jigsaw.v1 import jigsaw_pb2

address, puzzle, *authority = sys.argv[1:]


def upload():
    with open(puzzle, "rb") as file:
        while data := file.read(1 << 20):
            yield jigsaw_pb2.ReconstructUploadRequest(chunk=jigsaw_pb2.PuzzleChunk(data=data))
    yield jigsaw_pb2.ReconstructUploadRequest(last=True)


start = time.perf_counter()
if authority:
    with open(authority[0], "rb") as pem:
        channel = grpc.secure_channel(address, grpc.ssl_channel_credentials(pem.read()))
else:
    channel = grpc.insecure_channel(address)
reconstruct = channel.stream_stream(
    "/puzzled.jigsaw.v1.JigsawService/ReconstructUpload",
    request_serializer=jigsaw_pb2.ReconstructUploadRequest.SerializeToString,
    response_deserializer=jigsaw_pb2.ReconstructUploadResponse.FromString,
)
placed = 0
for event in reconstruct(upload()):
    placed += event.batch.count
if event.summary.outcome != jigsaw_pb2.OUTCOME_COMPLETE or placed != event.summary.placed:
    sys.exit("the reconstruction is not complete")
print(time.perf_counter() - start)
