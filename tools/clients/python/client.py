"""Streams a reconstruction, solves a model and reads an error's details.

    protoc -I proto --python_out=OUT --grpc_python_out=OUT \
        --plugin=protoc-gen-grpc_python="$(which grpc_python_plugin)" proto/puzzled/*/v1/*.proto
    PYTHONPATH=OUT python3 client.py HOST:PORT PUZZLE.txt

It needs grpcio and protobuf. google.rpc comes from googleapis-common-protos, or from
`protoc -I packages/api/proto --python_out=OUT packages/api/proto/google/rpc/*.proto`.
"""

import sys

import grpc
from google.rpc import error_details_pb2, status_pb2
from puzzled.csp.v1 import csp_pb2, csp_pb2_grpc, model_pb2, problem_pb2
from puzzled.jigsaw.v1 import jigsaw_pb2, jigsaw_pb2_grpc
from puzzled.knight.v1 import knight_pb2, knight_pb2_grpc


def upload(path):
    with open(path, "rb") as file:
        while data := file.read(1 << 20):
            yield jigsaw_pb2.ReconstructUploadRequest(chunk=jigsaw_pb2.PuzzleChunk(data=data))
    yield jigsaw_pb2.ReconstructUploadRequest(last=True)


def reconstruct(channel, path):
    cells = set()
    for event in jigsaw_pb2_grpc.JigsawServiceStub(channel).ReconstructUpload(upload(path)):
        if event.HasField("batch"):
            cells.update(zip(event.batch.x, event.batch.y))
        elif event.HasField("summary"):
            print(f"jigsaw: {len(cells)} cells, {jigsaw_pb2.Outcome.Name(event.summary.outcome)}")


def solve(channel):
    model = model_pb2.Model(
        variables=[model_pb2.Variable(name=name, min=1, max=9) for name in "xy"],
        constraints=[model_pb2.Constraint(expression=rule) for rule in ("x + y == 10", "x * y == 21", "x < y")],
    )
    request = csp_pb2.SolveRequest(problem=problem_pb2.Problem(model=model))
    result = csp_pb2_grpc.CspServiceStub(channel).Solve(request, timeout=60).result
    print(f"csp: {csp_pb2.Status.Name(result.status)}", *result.values)


def fail(channel):
    try:
        knight_pb2_grpc.KnightServiceStub(channel).GetDistance(knight_pb2.GetDistanceRequest(source="A1", target="Z9"))
    except grpc.RpcError as error:
        status = status_pb2.Status.FromString(dict(error.trailing_metadata())["grpc-status-details-bin"])
        info = error_details_pb2.ErrorInfo()
        if any(detail.Unpack(info) for detail in status.details):
            print(f"error: {info.reason} in {info.metadata['field']}")


if __name__ == "__main__":
    with grpc.insecure_channel(sys.argv[1]) as gateway:
        reconstruct(gateway, sys.argv[2])
        solve(gateway)
        fail(gateway)
