package org.loops.dsl.ide.cli;

import static java.util.stream.Collectors.joining;

import java.util.Objects;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Target;

/** What loopc says of itself. */
final class About {
  private About() {}

  static String version() {
    return "loopc " + number() + ", for Jasmin 2026.03.2\n";
  }

  /** It is in the jar's manifest. */
  static String number() {
    return Objects.toString(About.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }

  static String intrinsics(Target target) {
    return target.families().stream().map(About::family).collect(joining());
  }

  private static String family(Family family) {
    return "#"
        + family.name()
        + " "
        + family.description()
        + "\n"
        + family.rows().stream()
            .map(row -> "    #" + row.name() + row.signature() + "\n")
            .collect(joining());
  }
}
