package org.loops.dsl.ide.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.loops.dsl.diagnostics.Code;

/** The pages that explain the codes. Each is a Markdown resource. */
public final class Explanations {
  private Explanations() {}

  public static String page(Code code) {
    String name = "/explanations/" + code.id() + ".md";
    try {
      return Resources.toString(Resources.getResource(Explanations.class, name), UTF_8);
    } catch (IOException brokenJar) {
      throw new UncheckedIOException(brokenJar);
    }
  }

  /** The heading of the page, without the code. */
  public static String title(Code code) {
    return page(code).lines().findFirst().orElseThrow().replace("# " + code.id() + ": ", "");
  }
}
