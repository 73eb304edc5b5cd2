package org.loops.dsl.ide.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs each call on a thread of its own, and ends when it is idle or has been replaced. It sets no
 * limit on the calls at a time: {@code make -j} has one already.
 */
public final class Server {
  /** Runs a command, and gives its exit status. Any exception leaves the command to the client. */
  public interface Handler {
    int run(Request request, Call call) throws IOException;
  }

  private static final Duration PROBE_INTERVAL = Duration.ofMillis(50);
  private static final Duration TICK = Duration.ofMillis(250);

  /** How long a command may go on after its client has gone. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** After this long without a call, the heap shrinks to what is live. */
  private static final Duration REST = Duration.ofSeconds(30);

  private final Endpoint endpoint;
  private final StatusFile.Holder status;
  private final Handler handler;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger activeCalls = new AtomicInteger();
  private volatile long lastCall = System.nanoTime();

  private Server(Endpoint endpoint, StatusFile.Holder status, Handler handler) {
    this.endpoint = endpoint;
    this.status = status;
    this.handler = handler;
  }

  /** Returns when the process should exit. Threads may still run then, but no client waits. */
  public static void serve(Path queue, Duration idleLimit, Handler handler)
      throws IOException, InterruptedException {
    Endpoint endpoint = new Endpoint(queue);
    if (endpoint.claim()) {
      try (StatusFile.Holder status = new StatusFile.Holder(endpoint.folder())) {
        Server server = new Server(endpoint, status, handler);
        if (endpoint.isPublished()) {
          endpoint.takeOver();
        }
        server.threads.execute(server::accept);
        server.awaitEnd(idleLimit);
      }
    }
  }

  private void awaitEnd(Duration idleLimit) throws IOException, InterruptedException {
    long collectedAfter = lastCall;
    while (endpoint.isPublished() && !isIdleFor(idleLimit)) {
      Thread.sleep(TICK.toMillis());
      if (collectedAfter != lastCall && isIdleFor(REST)) {
        collectedAfter = lastCall;
        System.gc();
      }
    }
    endpoint.withdraw();
    // A client may have opened the queue just before.
    do {
      Thread.sleep(TICK.toMillis());
    } while (activeCalls.get() > 0);
  }

  private boolean isIdleFor(Duration time) {
    return activeCalls.get() == 0 && since(lastCall).compareTo(time) >= 0;
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  private void accept() {
    try {
      while (true) {
        Path folder = endpoint.next();
        activeCalls.incrementAndGet();
        threads.execute(() -> answer(folder));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void answer(Path folder) {
    try (Call call = new Call(folder)) {
      call.probe();
      Request request = call.request();
      int exitStatus = await(threads.submit(() -> handler.run(request, call)), call);
      status.countCommand();
      call.finish(exitStatus);
    } catch (ExecutionException failure) {
      if (!(failure.getCause() instanceof Declined)) {
        System.err.println("a command failed: " + failure.getCause());
      }
    } catch (IOException | InterruptedException | TimeoutException failure) {
      System.err.println("a call failed: " + failure);
    } finally {
      lastCall = System.nanoTime();
      activeCalls.decrementAndGet();
    }
  }

  /** A thread cannot be killed, so a command that will not stop takes the server with it. */
  private int await(Future<Integer> command, Call call)
      throws ExecutionException, InterruptedException, IOException, TimeoutException {
    while (!call.isAbandoned()) {
      try {
        return command.get(PROBE_INTERVAL.toMillis(), MILLISECONDS);
      } catch (TimeoutException stillRunning) {
        call.probe();
      }
    }
    try {
      return command.get(GRACE.toMillis(), MILLISECONDS);
    } catch (TimeoutException runaway) {
      endpoint.withdraw();
      throw runaway;
    }
  }
}
