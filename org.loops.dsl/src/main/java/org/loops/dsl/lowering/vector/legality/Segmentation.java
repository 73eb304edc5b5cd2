package org.loops.dsl.lowering.vector.legality;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Parts a body into its control, which all lanes share and which stays scalar code, and the
 * segments between. A segment is a labelled block, and one stands before each scalar statement and
 * at the end of each block:
 *
 * <pre>
 * { x = a[i]; }  t = 0;  { }  while t &lt; 9 { { x *= x; }  t += 1;  { } }  { a[i] = x; }
 * </pre>
 *
 * @param scalars the variables that the control sets
 */
record Segmentation(List<Statement> skeleton, Set<Variable> scalars) {

  static Segmentation of(List<Statement> body, Uniformity uniformity, Site loop) {
    List<Statement> all = Statement.flatten(body);
    Set<Variable> written = new Effects(all).writes();
    Liveness liveness = Liveness.ofAllIn(body);
    Set<Variable> scalars = new HashSet<>();
    for (Statement control : all) {
      if (!control.blocks().isEmpty()) {
        requireUniform(control, uniformity);
        scalars.addAll(control.effects().reads());
        Set<Variable> live = Sets.union(liveness.before(control), liveness.after(control));
        Effects.within(control).writes().stream()
            .filter(each -> uniformity.isUniform(each) && live.contains(each))
            .forEach(scalars::add);
      }
    }
    for (int known = 0; known < scalars.size(); ) {
      known = scalars.size();
      all.stream()
          .filter(each -> sets(each, scalars))
          .forEach(each -> scalars.addAll(each.effects().mentions()));
    }
    scalars.retainAll(written);
    return new Segmentation(parted(body, scalars, loop), scalars);
  }

  /** The body of a filter is one segment, in which all lanes go through both sides of a branch. */
  static Segmentation ofFilter(List<Statement> body, Uniformity uniformity, Site loop) {
    for (Statement statement : body) {
      if (statement instanceof Statement.If branch && !FilterFinder.appends(branch, any -> true)) {
        requireUniform(branch, uniformity);
      }
    }
    for (Statement statement : Statement.flatten(body)) {
      if (statement instanceof Statement.While) {
        throw Refusals.unsupported(
            statement.site(),
            "both a filter and an inner loop",
            "unroll this loop with `#inline`, or filter its results in a second loop");
      }
    }
    return new Segmentation(
        List.of(new Statement.Labelled(new Statement.Label(), body, loop)), Set.of());
  }

  private static void requireUniform(Statement control, Uniformity uniformity) {
    if (!uniformity.isUniform(control.inputs().get(0))) {
      throw control instanceof Statement.If
          ? Refusals.unsupported(
              control.site(),
              "a branch that may go another way in each iteration",
              "choose with a conditional move, as in `x = y if y > x;`")
          : Refusals.unsupported(
              control.site(),
              "a loop whose count may differ from iteration to iteration",
              "give this loop bounds that the outer one leaves alone, or move `#[vector]` to it");
    }
  }

  private static boolean sets(Statement statement, Set<Variable> scalars) {
    return !Collections.disjoint(statement.effects().writes(), scalars);
  }

  private static List<Statement> parted(List<Statement> block, Set<Variable> scalars, Site loop) {
    List<Statement> out = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= block.size(); at++) {
      if (at == block.size() || !block.get(at).blocks().isEmpty() || sets(block.get(at), scalars)) {
        out.add(new Statement.Labelled(new Statement.Label(), block.subList(start, at), loop));
        start = at + 1;
        if (at < block.size()) {
          out.add(block.get(at).withBlocks(inner -> parted(inner, scalars, loop)));
        }
      }
    }
    return out;
  }

  boolean hasControl() {
    return skeleton.size() > 1;
  }
}
