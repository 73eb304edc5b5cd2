package org.loops.dsl.ide.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a process of the client's own would have started with.
 *
 * @param permissions those that the client's umask leaves to a new file
 * @param isTerminal whether the client's standard error is a terminal
 */
public record Request(
    WorkingFolder folder,
    Set<PosixFilePermission> permissions,
    boolean isTerminal,
    Map<String, String> environment,
    List<String> arguments) {
  private static final int READ_AND_WRITE = 0666;

  /**
   * Each field ends in a zero byte: the outputs of {@code pwd} and {@code umask}, {@code true} or
   * {@code false}, each variable as {@code NAME=VALUE}, an empty field, and each argument.
   *
   * @throws IOException also if the text is not UTF-8
   */
  static Request read(Path file) throws IOException {
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString();
    List<String> fields = Splitter.on('\0').splitToList(text);
    int gap = fields.indexOf("");
    Map<String, String> environment = new HashMap<>();
    for (String variable : fields.subList(3, gap)) {
      int equals = variable.indexOf('=');
      environment.put(variable.substring(0, equals), variable.substring(equals + 1));
    }
    return new Request(
        new WorkingFolder(Path.of(withoutNewline(fields.get(0)))),
        permissions(READ_AND_WRITE & ~Integer.parseInt(withoutNewline(fields.get(1)), 8)),
        Boolean.parseBoolean(fields.get(2)),
        Map.copyOf(environment),
        fields.subList(gap + 1, fields.size() - 1));
  }

  private static String withoutNewline(String line) {
    return line.substring(0, line.length() - 1);
  }

  private static Set<PosixFilePermission> permissions(int mode) {
    Set<PosixFilePermission> granted = EnumSet.noneOf(PosixFilePermission.class);
    int bit = 0400;
    for (PosixFilePermission each : PosixFilePermission.values()) {
      if ((mode & bit) != 0) {
        granted.add(each);
      }
      bit >>= 1;
    }
    return granted;
  }
}
