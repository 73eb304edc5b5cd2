package org.loops.dsl.ide.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.MoreFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** One command, and the line to the client that waits for it. */
public final class Call implements Closeable {

  private final Path folder;
  private final OutputStream reply;
  private final Spool spool;
  private volatile boolean abandoned;

  Call(Path folder) throws IOException {
    this.folder = folder;
    this.spool = new Spool(folder);
    Path pipe = folder.resolve("reply");
    // Opening a pipe for writing waits for a reader, and the client may have gone already.
    try (FileChannel reader = FileChannel.open(pipe, READ, WRITE)) {
      this.reply = Files.newOutputStream(pipe, WRITE);
    }
  }

  Request request() throws IOException {
    return Request.read(folder.resolve("request"));
  }

  public OutputStream out() {
    return spool.stream(".out");
  }

  public OutputStream err() {
    return spool.stream(".err");
  }

  /** What the client says, in place of succeeding, if it cannot write to its standard output. */
  public void ifOutputIsLost(String message) throws IOException {
    Files.writeString(folder.resolve("lost"), message);
  }

  /** What the last {@link #probe} found. */
  public boolean isAbandoned() {
    return abandoned;
  }

  /** Tells the client that its call is in hand, and finds out whether it still waits. */
  public void probe() {
    send("");
  }

  void finish(int status) throws IOException {
    spool.close();
    send(status + " " + String.join(" ", spool.files()));
  }

  private void send(String line) {
    try {
      reply.write((line + "\n").getBytes(UTF_8));
    } catch (IOException brokenPipe) {
      abandoned = true;
    }
  }

  /** A client that is still there removes the folder itself. */
  @Override
  public void close() throws IOException {
    reply.close();
    spool.close();
    if (abandoned && Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder);
    }
  }
}
