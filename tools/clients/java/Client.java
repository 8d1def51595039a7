// Streams a reconstruction, solves a model and reads an error's details.
//
//   protoc -I proto --java_out=OUT --grpc-java_out=OUT \
//       --plugin=protoc-gen-grpc-java="$(which grpc_java_plugin)" proto/puzzled/*/v1/*.proto
//   javac -d CLASSES -sourcepath OUT Client.java && java -cp "CLASSES:$CLASSPATH" Client HOST:PORT PUZZLE.txt
//
// It needs grpc-netty, grpc-protobuf and grpc-stub. com.google.rpc comes from proto-google-common-protos.

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.rpc.ErrorInfo;
import dev.puzzled.csp.v1.*;
import dev.puzzled.jigsaw.v1.*;
import dev.puzzled.knight.v1.GetDistanceRequest;
import dev.puzzled.knight.v1.KnightServiceGrpc;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

public class Client {
  /** Sends the file only as fast as the server takes it, and counts the cells that are filled. */
  static class Reconstruction implements ClientResponseObserver<ReconstructUploadRequest, ReconstructUploadResponse> {
    final CompletableFuture<Void> done = new CompletableFuture<>();
    private final InputStream file;
    private final BitSet cells = new BitSet();
    private int width;
    private boolean sentAll;

    Reconstruction(InputStream file) {
      this.file = file;
    }

    @Override
    public void beforeStart(ClientCallStreamObserver<ReconstructUploadRequest> upload) {
      upload.setOnReadyHandler(() -> {
        try {
          while (upload.isReady() && !sentAll) {
            ByteString data = ByteString.copyFrom(file.readNBytes(1 << 20));
            sentAll = data.isEmpty();
            PuzzleChunk chunk = PuzzleChunk.newBuilder().setData(data).build();
            upload.onNext(ReconstructUploadRequest.newBuilder().setChunk(chunk).setLast(sentAll).build());
            if (sentAll) upload.onCompleted();
          }
        } catch (IOException error) {
          upload.cancel("the file cannot be read", error);
        }
      });
    }

    @Override
    public void onNext(ReconstructUploadResponse event) {
      if (event.hasHeader()) width = event.getHeader().getWidth();
      Batch batch = event.getBatch();
      for (int i = 0; i < batch.getXCount(); i++) cells.set(batch.getY(i) * width + batch.getX(i));
      if (event.hasSummary()) System.out.println("jigsaw: " + cells.cardinality() + " cells, " + event.getSummary().getOutcome());
    }

    @Override
    public void onError(Throwable error) {
      done.completeExceptionally(error);
    }

    @Override
    public void onCompleted() {
      done.complete(null);
    }
  }

  static void reconstruct(Channel channel, String path) throws Exception {
    try (InputStream file = new FileInputStream(path)) {
      Reconstruction reconstruction = new Reconstruction(file);
      JigsawServiceGrpc.newStub(channel).reconstructUpload(reconstruction);
      reconstruction.done.get();
    }
  }

  static void solve(Channel channel) {
    Model.Builder model = Model.newBuilder();
    for (String name : List.of("x", "y")) model.addVariables(Variable.newBuilder().setName(name).setMin(1).setMax(9));
    for (String rule : List.of("x + y == 10", "x * y == 21", "x < y")) model.addConstraints(Constraint.newBuilder().setExpression(rule));
    var request = dev.puzzled.csp.v1.SolveRequest.newBuilder().setProblem(Problem.newBuilder().setModel(model)).build();
    Result result = CspServiceGrpc.newBlockingStub(channel).withDeadlineAfter(60, TimeUnit.SECONDS).solve(request).getResult();
    System.out.println("csp: " + result.getStatus() + " " + result.getValues(0) + " " + result.getValues(1));
  }

  static void fail(Channel channel) throws IOException {
    try {
      KnightServiceGrpc.newBlockingStub(channel).getDistance(GetDistanceRequest.newBuilder().setSource("A1").setTarget("Z9").build());
    } catch (StatusRuntimeException error) {
      for (Any detail : StatusProto.fromThrowable(error).getDetailsList()) {
        if (!detail.is(ErrorInfo.class)) continue;
        ErrorInfo info = detail.unpack(ErrorInfo.class);
        System.out.println("error: " + info.getReason() + " in " + info.getMetadataOrThrow("field"));
      }
    }
  }

  public static void main(String[] args) throws Exception {
    ManagedChannel gateway = ManagedChannelBuilder.forTarget(args[0]).usePlaintext().build();
    try {
      reconstruct(gateway, args[1]);
      solve(gateway);
      fail(gateway);
    } finally {
      gateway.shutdownNow();
    }
  }
}
