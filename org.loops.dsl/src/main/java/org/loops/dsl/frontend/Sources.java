package org.loops.dsl.frontend;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.SourceParser;
import org.loops.dsl.syntax.SyntaxTree;

/** Where the text of a file comes from. An editor answers with what is not saved yet. */
public interface Sources {
  /** Reads one byte past the limit at most, which is enough to refuse the file. */
  Sources DISK =
      path -> {
        try (InputStream in = Files.newInputStream(path)) {
          return in.readNBytes(Limits.FILE_BYTES + 1);
        }
      };

  /** The text in UTF-8. */
  byte[] read(Path path) throws IOException;

  /** Two paths are one file if they agree in this, once normalised. */
  default Path absolute(Path path) {
    return path.toAbsolutePath();
  }

  /** An editor may answer with the tree of an earlier run: the front end never changes one. */
  default SyntaxTree parse(SourceFile file, Reporter reporter) {
    return SourceParser.parse(file, reporter);
  }
}
