package org.loops.dsl.lowering.vector.legality;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.ScalarCode;

/**
 * An iteration as scalar control with {@link Segment}s in it. A body without inner loops and
 * branches is one segment.
 *
 * @param skeleton the control, with an empty labelled block for each segment
 * @param scalars the variables that it sets
 * @param onStack the values that the source keeps in memory, so that vector code may too
 * @param privateArrays those of which each lane has its own
 */
public record SegmentedBody(
    List<Statement> skeleton,
    Map<Statement.Label, Segment> segments,
    Set<Variable> scalars,
    Set<Node> onStack,
    Set<Variable> privateArrays) {

  /** What the count of a loop is taken to be, if it is not known. */
  private static final int GUESSED_COUNT = 8;

  /** Beyond so many visits, no loop's count is taken to be known. */
  private static final int MOST_VISITS = 1 << 13;

  /**
   * A run of a segment, or all of its runs in a loop whose count is not known.
   *
   * @param known the scalars that are constants then
   * @param scope the loops and the sides of branches around it that may or may not run
   * @param weight how many runs it may stand for
   */
  public record Visit(
      Statement.Label segment, Map<Variable, Expr> known, List<Integer> scope, double weight) {

    /** What a node is here, if that is a constant. */
    OptionalLong value(Node node, Site site) {
      Expr expr = new ScalarCode(new CodeBuffer(site, Type.Word.of(node.bits))).expr(node);
      return evaluate(expr, known) instanceof Expr.Constant number
          ? OptionalLong.of(number.value().longValue())
          : OptionalLong.empty();
    }
  }

  /** Whether it has inner loops or branches. */
  public boolean hasControl() {
    return skeleton.size() > 1;
  }

  /** Whether it has a loop whose count is not known. */
  public boolean hasRunTimeLoops() {
    return visits().stream().anyMatch(visit -> visit.weight() > 1);
  }

  /** Whether the segment that is all of it can do without the frame. */
  boolean isStraight() {
    return !hasControl()
        && segments.values().stream().allMatch(each -> each.cellStores().isEmpty());
  }

  /** Runs the control on what is known at compile time. */
  public List<Visit> visits() {
    Run run = new Run();
    run.block(skeleton, List.of(), 1);
    return run.visits;
  }

  private static Expr evaluate(Expr expr, Map<Variable, Expr> known) {
    return Values.folded(substitute(expr, known));
  }

  private static Expr substitute(Expr expr, Map<Variable, Expr> known) {
    return expr instanceof Place.Var whole
        ? known.getOrDefault(whole.variable(), expr)
        : expr.mapOperands(operand -> substitute(operand, known));
  }

  private static final class Run {
    private final List<Visit> visits = new ArrayList<>();
    private final Map<Variable, Expr> known = new HashMap<>();

    void block(List<Statement> block, List<Integer> scope, double weight) {
      for (Statement statement : block) {
        if (statement instanceof Statement.Labelled segment) {
          visits.add(new Visit(segment.label(), Map.copyOf(known), scope, weight));
        } else if (statement instanceof Statement.While loop) {
          loop(loop, scope, weight);
        } else if (statement instanceof Statement.If branch) {
          if (evaluate(branch.condition(), known) instanceof Expr.Truth truth) {
            block(truth.value() ? branch.then() : branch.otherwise(), scope, weight);
          } else {
            branch.blocks().forEach(side -> perhaps(side, scope, weight));
          }
        } else if (statement instanceof Statement.Assign assign
            && assign.target() instanceof Place.Var whole
            && evaluate(assign.value(), known) instanceof Expr.Constant value) {
          known.put(whole.variable(), Values.as(whole.type(), value));
        } else {
          known.keySet().removeAll(statement.effects().writes());
        }
      }
    }

    private void loop(Statement.While loop, List<Integer> scope, double weight) {
      block(loop.before(), scope, weight);
      while (evaluate(loop.condition(), known) instanceof Expr.Truth goesOn
          && visits.size() < MOST_VISITS) {
        if (!goesOn.value()) {
          return;
        }
        block(loop.body(), scope, weight);
        block(loop.before(), scope, weight);
      }
      perhaps(
          Stream.concat(loop.body().stream(), loop.before().stream()).toList(),
          scope,
          weight * GUESSED_COUNT);
    }

    /** A block that runs any number of times. */
    private void perhaps(List<Statement> block, List<Integer> scope, double weight) {
      Set<Variable> written = Effects.within(block).writes();
      known.keySet().removeAll(written);
      block(block, Stream.concat(scope.stream(), Stream.of(visits.size())).toList(), weight);
      known.keySet().removeAll(written);
    }
  }
}
