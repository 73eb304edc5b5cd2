package org.loops.dsl.plain.exits;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Hardening;

/** What the branches on the way to a statement's exits have in common. */
final class ExitPaths {
  private ExitPaths() {}

  static Set<Statement.Label> exits(Statement statement) {
    return Statement.exits(List.of(statement));
  }

  /** Whether unrolling and inlining decide them all. */
  static boolean areStatic(Statement statement) {
    return branches(statement).isEmpty();
  }

  /** The msf that they all update, which a branch added among them must update too. */
  static Optional<Variable> msf(Statement statement) {
    List<Optional<Variable>> msfs =
        branches(statement).stream().map(Hardening::msfOf).distinct().toList();
    return msfs.size() == 1 ? msfs.get(0) : Optional.empty();
  }

  /**
   * Whether the early statements assign an array that the late ones need. If the exits among the
   * early ones joined in between, it would not stand for the same bytes on every path.
   */
  static boolean passesArray(List<Statement> early, List<Statement> late) {
    Set<Variable> needed = Liveness.exposedIn(late);
    return Statement.flatten(early).stream()
        .flatMap(statement -> statement.targets().stream())
        .anyMatch(
            target ->
                target instanceof Place.Named array
                    && array.type() instanceof Type.Array
                    && !array.variable().isRegisterArray()
                    && needed.contains(array.variable()));
  }

  /** The branches and loops around the exits that are decided at run time. */
  private static List<Statement> branches(Statement statement) {
    List<Statement> branches = new ArrayList<>();
    addBranches(statement, branches);
    return branches;
  }

  /** Gives the statement's exits, so that a deep nest is walked only once. */
  private static Set<Statement.Label> addBranches(Statement statement, List<Statement> branches) {
    if (statement instanceof Statement.Exit exit) {
      return Set.of(exit.label());
    }
    int earlier = branches.size();
    Set<Statement.Label> exits = new HashSet<>();
    for (List<Statement> block : statement.blocks()) {
      block.forEach(nested -> exits.addAll(addBranches(nested, branches)));
    }
    if (statement instanceof Statement.Labelled labelled) {
      exits.remove(labelled.label());
    }
    if (exits.isEmpty()) {
      branches.subList(earlier, branches.size()).clear();
    } else if ((statement instanceof Statement.If || statement instanceof Statement.While)
        && !Values.isStatic(statement.inputs().get(0))
        && !statement.site().has(KnownAnnotation.INLINE)) {
      branches.add(statement);
    }
    return exits;
  }
}
