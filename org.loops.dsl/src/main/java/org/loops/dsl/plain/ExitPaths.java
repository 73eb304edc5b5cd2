package org.loops.dsl.plain;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Hardening;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/** What the branches on the way to a statement's exits have in common. */
final class ExitPaths {
  private ExitPaths() {}

  static Set<Statement.Label> exits(Statement statement) {
    return Statement.exits(List.of(statement));
  }

  /** Whether unrolling and inlining decide them all. */
  static boolean areStatic(Statement statement) {
    return branches(statement).findAny().isEmpty();
  }

  /**
   * The misspeculation flag that they all update, which a branch added among them must update too.
   */
  static Optional<Variable> flag(Statement statement) {
    List<Optional<Variable>> flags = branches(statement).map(Hardening::flagOf).distinct().toList();
    return flags.size() == 1 ? flags.get(0) : Optional.empty();
  }

  /** Those that are taken at run time. */
  private static Stream<Statement> branches(Statement statement) {
    if (exits(statement).isEmpty()) {
      return Stream.empty();
    }
    boolean isBranch =
        (statement instanceof Statement.If || statement instanceof Statement.While)
            && !Values.isStatic(statement.inputs().get(0))
            && !statement.site().has(KnownAnnotation.INLINE);
    return Stream.concat(
        isBranch ? Stream.of(statement) : Stream.empty(),
        statement.blocks().stream().flatMap(List::stream).flatMap(ExitPaths::branches));
  }
}
