package org.loops.dsl.ide.server;

import com.google.common.collect.Iterables;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps what a command prints, in its order, since both streams may lead to one place. Each change
 * of stream starts a file, such as {@code 0.err} or {@code 1.out}.
 */
final class Spool implements Closeable {
  private final Path folder;
  private final List<String> files = new ArrayList<>();
  private OutputStream last = OutputStream.nullOutputStream();

  Spool(Path folder) {
    this.folder = folder;
  }

  OutputStream stream(String suffix) {
    return new OutputStream() {
      @Override
      public void write(int oneByte) throws IOException {
        file(suffix).write(oneByte);
      }

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        file(suffix).write(bytes, start, length);
      }
    };
  }

  private synchronized OutputStream file(String suffix) throws IOException {
    if (files.isEmpty() || !Iterables.getLast(files).endsWith(suffix)) {
      last.close();
      files.add(files.size() + suffix);
      last = Files.newOutputStream(folder.resolve(Iterables.getLast(files)));
    }
    return last;
  }

  synchronized List<String> files() {
    return List.copyOf(files);
  }

  @Override
  public synchronized void close() throws IOException {
    last.close();
  }
}
