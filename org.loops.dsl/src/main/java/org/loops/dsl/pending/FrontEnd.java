package org.loops.dsl.pending;

import java.nio.file.Path;
import java.util.Map;
import org.loops.dsl.diagnostics.Reporter;

public final class FrontEnd {
  public record Options(Map<String, Path> libraries, boolean strict, Sources sources) {}

  public static Analysis analyse(Path entry, Options options, Reporter reporter) {
    throw new UnsupportedOperationException("not written yet");
  }
}
