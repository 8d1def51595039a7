"""Streams a reconstruction, solves a model, reads an error's details, and follows a job across a disconnection.

    protoc -I proto --python_out=OUT --grpc_python_out=OUT \
        --plugin=protoc-gen-grpc_python="$(which grpc_python_plugin)" proto/puzzled/*/v1/*.proto
    PYTHONPATH=OUT python3 client.py HOST:PORT PUZZLE.txt

It needs grpcio and protobuf. google.rpc comes from googleapis-common-protos, or from
`protoc -I packages/api/proto --python_out=OUT packages/api/proto/google/rpc/*.proto`.
"""

import sys
import time
import uuid

import grpc
from google.rpc import error_details_pb2, status_pb2
from puzzled.csp.v1 import csp_pb2, csp_pb2_grpc, model_pb2, problem_pb2
from puzzled.jigsaw.v1 import jigsaw_pb2, jigsaw_pb2_grpc
from puzzled.jobs.v1 import jobs_pb2, jobs_pb2_grpc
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


def submit(address, path):
    def messages():
        # With a key, the upload can safely be sent again if its answer is lost.
        yield jobs_pb2.SubmitUploadRequest(idempotency_key=str(uuid.uuid4()), labels={"client": "python"})
        for message in upload(path):
            yield jobs_pb2.SubmitUploadRequest(jigsaw=message)

    with grpc.insecure_channel(address) as channel:
        return jobs_pb2_grpc.JobServiceStub(channel).SubmitUpload(messages()).job.id


def watch(address, job_id, offset):
    """Yields each of a job's events from `offset` once, however often the connection is lost."""
    with grpc.insecure_channel(address) as channel:
        while True:
            try:
                for event in jobs_pb2_grpc.JobServiceStub(channel).Watch(jobs_pb2.WatchRequest(id=job_id, offset=offset)):
                    offset = event.offset + 1
                    yield event
                return
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE:
                    raise
                time.sleep(1)


def follow_job(address, path):
    job_id = submit(address, path)
    events = watch(address, job_id, 0)
    first = next(event for event in events if event.jigsaw.HasField("batch"))
    events.close()  # Disconnects. The job goes on.

    placed = first.jigsaw.batch.count
    for event in watch(address, job_id, first.offset + 1):
        placed += event.jigsaw.batch.count
    print(f"job: {placed} placements, {jobs_pb2.State.Name(event.change.state)}")


if __name__ == "__main__":
    with grpc.insecure_channel(sys.argv[1]) as gateway:
        reconstruct(gateway, sys.argv[2])
        solve(gateway)
        fail(gateway)
    follow_job(sys.argv[1], sys.argv[2])
