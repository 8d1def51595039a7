// Streams a reconstruction, solves a model, reads an error's details, and follows a job across a disconnection.
//
//	protoc -I proto --go_out=OUT --go-grpc_out=OUT proto/puzzled/*/v1/*.proto
//	go run . HOST:PORT PUZZLE.txt
//
// The generated packages lie under OUT/puzzled/gen, so put this file in a module named puzzled.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	cspv1 "puzzled/gen/puzzled/csp/v1"
	jigsawv1 "puzzled/gen/puzzled/jigsaw/v1"
	jobsv1 "puzzled/gen/puzzled/jobs/v1"
	knightv1 "puzzled/gen/puzzled/knight/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// upload passes a puzzle file to send in chunks. If send fails, the stream's answer gives the reason.
func upload(path string, send func(*jigsawv1.ReconstructUploadRequest) error) {
	file := must(os.Open(path))
	defer file.Close()
	for last := false; !last; {
		data := must(io.ReadAll(io.LimitReader(file, 1<<20)))
		last = len(data) == 0
		chunk := &jigsawv1.PuzzleChunk{Content: &jigsawv1.PuzzleChunk_Data{Data: data}}
		if send(&jigsawv1.ReconstructUploadRequest{Chunk: chunk, Last: last}) != nil {
			return
		}
	}
}

func reconstruct(ctx context.Context, gateway *grpc.ClientConn, path string) {
	stream := must(jigsawv1.NewJigsawServiceClient(gateway).ReconstructUpload(ctx))
	upload(path, stream.Send)
	stream.CloseSend()

	cells := map[[2]uint32]bool{}
	for {
		event := must(stream.Recv())
		for i, x := range event.GetBatch().GetX() {
			cells[[2]uint32{x, event.GetBatch().Y[i]}] = true
		}
		if summary := event.GetSummary(); summary != nil {
			fmt.Printf("jigsaw: %d cells, %s\n", len(cells), summary.Outcome)
			return
		}
	}
}

func solve(ctx context.Context, gateway *grpc.ClientConn) {
	model := &cspv1.Model{}
	for _, name := range []string{"x", "y"} {
		model.Variables = append(model.Variables, &cspv1.Variable{Name: name, Min: proto.Int32(1), Max: proto.Int32(9)})
	}
	for _, rule := range []string{"x + y == 10", "x * y == 21", "x < y"} {
		model.Constraints = append(model.Constraints, &cspv1.Constraint{Rule: &cspv1.Constraint_Expression{Expression: rule}})
	}
	request := &cspv1.SolveRequest{Problem: &cspv1.Problem{Kind: &cspv1.Problem_Model{Model: model}}}
	result := must(cspv1.NewCspServiceClient(gateway).Solve(ctx, request)).Result
	fmt.Println("csp:", result.Status, result.Values[0], result.Values[1])
}

func fail(ctx context.Context, gateway *grpc.ClientConn) {
	_, err := knightv1.NewKnightServiceClient(gateway).GetDistance(ctx, &knightv1.GetDistanceRequest{Source: "A1", Target: "Z9"})
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			fmt.Printf("error: %s in %s\n", info.Reason, info.Metadata["field"])
		}
	}
}

func submit(ctx context.Context, address, path string) string {
	gateway := must(grpc.Dial(address, grpc.WithInsecure()))
	defer gateway.Close()
	stream := must(jobsv1.NewJobServiceClient(gateway).SubmitUpload(ctx))
	stream.Send(&jobsv1.SubmitUploadRequest{Labels: map[string]string{"client": "go"}})
	upload(path, func(message *jigsawv1.ReconstructUploadRequest) error {
		return stream.Send(&jobsv1.SubmitUploadRequest{Task: &jobsv1.SubmitUploadRequest_Jigsaw{Jigsaw: message}})
	})
	return must(stream.CloseAndRecv()).Job.Id
}

// watch passes each of a job's events from offset to take once, however often the connection is
// lost. It disconnects when take returns false, and returns the last event.
func watch(ctx context.Context, address, id string, offset uint32, take func(*jobsv1.WatchResponse) bool) (last *jobsv1.WatchResponse) {
	gateway := must(grpc.Dial(address, grpc.WithInsecure()))
	defer gateway.Close()
	for ; ; time.Sleep(time.Second) {
		stream, err := jobsv1.NewJobServiceClient(gateway).Watch(ctx, &jobsv1.WatchRequest{Id: id, Offset: offset})
		for err == nil {
			var event *jobsv1.WatchResponse
			if event, err = stream.Recv(); err == nil {
				last, offset = event, event.Offset+1
				if !take(event) {
					return last
				}
			}
		}
		if err == io.EOF {
			return last
		}
		if status.Code(err) != codes.Unavailable {
			log.Fatal(err)
		}
	}
}

func followJob(ctx context.Context, address, path string) {
	id := submit(ctx, address, path)
	first := watch(ctx, address, id, 0, func(event *jobsv1.WatchResponse) bool {
		return event.GetJigsaw().GetBatch() == nil // Disconnects at the first batch. The job goes on.
	})
	placed := first.GetJigsaw().GetBatch().GetCount()
	last := watch(ctx, address, id, first.Offset+1, func(event *jobsv1.WatchResponse) bool {
		placed += event.GetJigsaw().GetBatch().GetCount()
		return true
	})
	fmt.Printf("job: %d placements, %s\n", placed, last.GetChange().GetState())
}

func main() {
	gateway := must(grpc.Dial(os.Args[1], grpc.WithInsecure()))
	defer gateway.Close()
	ctx := context.Background()
	reconstruct(ctx, gateway, os.Args[2])
	solve(ctx, gateway)
	fail(ctx, gateway)
	followJob(ctx, os.Args[1], os.Args[2])
}
