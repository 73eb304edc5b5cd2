package org.loops.dsl.checks.bounds;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Shapes;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Bounds;

/**
 * Walks each function, and keeps a list of the enclosing loops whose every iteration is sure to
 * reach the statement at hand. It evaluates each index for their first and last iterations. So it
 * warns of {@code for i = 0 to 9 { a[i] = 0; }} on 8 cells, but not if an {@code if} guards the
 * store.
 */
public final class ConstantBounds {
  /** Each loop that an index depends on doubles the iterations to try. */
  private static final int MOST_LOOPS = 4;

  private final List<Diagnostic> warnings = new ArrayList<>();

  private boolean hasExits;

  private ConstantBounds() {}

  public static List<Diagnostic> warnings(Program program) {
    ConstantBounds check = new ConstantBounds();
    for (Function function : program.functions()) {
      check.hasExits = false;
      Statement.walk(function.body(), each -> check.hasExits |= each instanceof Statement.Exit);
      check.block(function.body(), List.of());
    }
    return check.warnings;
  }

  private boolean mayLeave(Statement statement) {
    return hasExits && !Statement.exits(List.of(statement)).isEmpty();
  }

  private void block(List<Statement> block, List<ExtremeIterations> around) {
    Optional<Statement> previous = Optional.empty();
    List<ExtremeIterations> sure = around;
    for (Statement statement : block) {
      statement(statement, previous, sure);
      if (mayLeave(statement)) {
        if (statement.inputs().stream().allMatch(ConstantBounds::mayBeDecided)) {
          return;
        }
        sure = List.of(); // The exit may be what guards the rest.
      }
      previous = Optional.of(statement);
    }
  }

  private void statement(
      Statement statement, Optional<Statement> previous, List<ExtremeIterations> around) {
    if (statement.isQuantified()) {
      if (!Quantified.stopsEarly(statement)
          && statement.inputs().stream().noneMatch(ConstantBounds::mayBeDecided)) {
        statement.quantifiedLoops().forEach(loop -> quantified(loop, around));
      }
    } else if (!around.isEmpty() && statement.blocks().isEmpty()) {
      statement.inputs().forEach(input -> accesses(input, around));
      statement.targets().forEach(target -> accesses(target, around));
    } else if (statement instanceof Statement.If branch) {
      accesses(branch.condition(), around);
    }
    Optional<ExtremeIterations> extremes = ExtremeIterations.of(statement, previous);
    if (extremes.isPresent()) {
      inside(extremes.get(), around)
          .ifPresent(all -> statement.blocks().forEach(body -> block(body, all)));
    } else if (statement instanceof Statement.Labelled labelled) {
      block(labelled.body(), around);
    } else if (statement instanceof Statement.If branch
        && Values.folded(branch.condition()) instanceof Expr.Truth known) {
      block(known.value() ? branch.then() : branch.otherwise(), around);
    } else if (statement.inputs().equals(List.of(new Expr.Truth(true)))
        || statement.inputs().stream().noneMatch(ConstantBounds::mayBeDecided)) {
      statement.blocks().forEach(nested -> block(nested, List.of()));
    }
  }

  private void quantified(Quantified quantified, List<ExtremeIterations> around) {
    ForLoop loop = quantified.loop();
    Optional<List<ExtremeIterations>> sure =
        ExtremeIterations.of(loop, Optional.empty()).flatMap(ends -> inside(ends, around));
    sure.ifPresent(all -> block(loop.body(), all));
    sure.ifPresent(all -> accesses(quantified.condition(), all));
  }

  /** Empty if the loop never runs. After a {@code break}, no loop's last iteration is sure. */
  private Optional<List<ExtremeIterations>> inside(
      ExtremeIterations extremes, List<ExtremeIterations> around) {
    if (extremes.ends().isEmpty()) {
      return Optional.empty();
    }
    List<ExtremeIterations> all = Stream.concat(around.stream(), Stream.of(extremes)).toList();
    return Optional.of(mayLeave(extremes.loop()) ? List.of() : all);
  }

  /** Whether inlining may show that the code under it is never run. */
  private static boolean mayBeDecided(Expr condition) {
    return Values.folded(condition) instanceof Expr.Truth
        || condition.contains(part -> part.hasStorage(Storage.INLINE));
  }

  private void accesses(Expr expr, List<ExtremeIterations> around) {
    boolean chooses =
        expr instanceof Expr.Conditional
            || expr instanceof Expr.ShortCircuit
            || (expr instanceof Expr.Binary node && node.operandType() instanceof Type.Bool);
    if (expr instanceof Quantified || (chooses && mayBeDecided(expr.operands().get(0)))) {
      return;
    }
    if (expr instanceof Place.Part part) {
      access(part, around);
    }
    expr.operands().forEach(operand -> accesses(operand, around));
  }

  private void access(Place.Part part, List<ExtremeIterations> around) {
    Set<Variable> read = new HashSet<>();
    part.index().forEachVariable(read::add);
    List<ExtremeIterations> loops =
        around.stream()
            .filter(each -> !Collections.disjoint(each.ends().get(0).keySet(), read))
            .toList();
    // Where all are unrolled, expansion reports an error.
    if (loops.size() > MOST_LOOPS || loops.stream().allMatch(ExtremeIterations::isUnrolled)) {
      return;
    }
    for (List<Map<Variable, BigInteger>> corner :
        Lists.cartesianProduct(loops.stream().map(ExtremeIterations::ends).toList())) {
      Map<Variable, BigInteger> values = new LinkedHashMap<>();
      corner.forEach(values::putAll);
      values.keySet().retainAll(read);
      Optional<BigInteger> outside = index(part, values).filter(index -> !part.fitsAt(index));
      if (outside.isPresent()) {
        warnings.add(warning(part, outside.get(), values, loops));
        return;
      }
    }
  }

  private static Optional<BigInteger> index(Place.Part part, Map<Variable, BigInteger> values) {
    Map<Expr, Expr> constants = new HashMap<>();
    for (Variable each : values.keySet()) {
      constants.put(
          Shapes.of(each.at(part.span())), new Expr.Constant(values.get(each), each.type()));
    }
    return ExtremeIterations.number(Shapes.replace(part.index(), constants), Type.INT);
  }

  private static Diagnostic warning(
      Place.Part part,
      BigInteger index,
      Map<Variable, BigInteger> values,
      List<ExtremeIterations> loops) {
    String when =
        values.entrySet().stream()
            .map(each -> "`%s` is %s".formatted(each.getKey(), each.getValue()))
            .collect(joining(" and "));
    String message = "when %s, %s".formatted(when, Bounds.excess(part, index));
    Diagnostic warning = Diagnostic.of(Code.LOOP_OUT_OF_BOUNDS, part.span(), message);
    for (ExtremeIterations each : loops) {
      warning = warning.label(each.loop().site().span(), "this loop gets that far");
    }
    return warning;
  }
}
