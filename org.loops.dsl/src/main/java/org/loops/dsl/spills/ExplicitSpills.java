package org.loops.dsl.spills;

import com.google.common.collect.Lists;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;

/**
 * Turns {@code #spill} and {@code #unspill} into assignments to and from a slot. To the programmer
 * neither changes a value, so an unspill is right only where the slot surely holds the current one.
 * So {@code #spill(x); x += 1; #unspill(x);} is an error. The state has the variables whose slots
 * are current.
 */
public final class ExplicitSpills implements FlowAnalysis<BitSet> {
  private final Reporter reporter;
  private final Map<Variable, Integer> numbers = new HashMap<>();
  private final Map<Variable, Span> overwrittenAt = new HashMap<>();

  /** Whether there is a spill or an unspill, even one that automatic spilling has emptied. */
  private boolean hasAny;

  private ExplicitSpills(Reporter reporter) {
    this.reporter = reporter;
  }

  public static Program lower(Program program, Reporter reporter) {
    return program.attemptEach(reporter, function -> lower(function, reporter));
  }

  private static Function lower(Function function, Reporter reporter) {
    ExplicitSpills spills = new ExplicitSpills(reporter);
    Dataflow.forward(spills, function.body(), new BitSet());
    SpillSlots slots = new SpillSlots();
    return spills.hasAny
        ? function.withBody(Statement.replaceEach(function.body(), each -> lower(each, slots)))
        : function;
  }

  private static List<Statement> lower(Statement statement, SpillSlots slots) {
    Site site = statement.site();
    if (statement.is(Operator.Kind.SPILL)) {
      return Lists.transform(statement.inputs(), input -> slots.store((Place.Var) input, site));
    }
    return statement.is(Operator.Kind.UNSPILL)
        ? Lists.transform(statement.targets(), target -> slots.load((Place.Var) target, site))
        : List.of(statement);
  }

  @Override
  public BitSet copy(BitSet spilled) {
    return (BitSet) spilled.clone();
  }

  @Override
  public void join(BitSet spilled, BitSet other, Statement at) {
    spilled.and(other);
  }

  @Override
  public void transfer(Statement statement, BitSet spilled) {
    hasAny |= statement.is(Operator.Kind.SPILL) || statement.is(Operator.Kind.UNSPILL);
    if (statement.is(Operator.Kind.SPILL)) {
      for (Expr input : statement.inputs()) {
        spilled.set(numbers.computeIfAbsent(((Place.Var) input).variable(), key -> numbers.size()));
      }
      return;
    }
    for (Place target : statement.targets()) {
      if (target instanceof Place.Named named) {
        Integer number = numbers.get(named.variable());
        boolean current = number != null && spilled.get(number);
        if (statement.is(Operator.Kind.UNSPILL)) {
          if (!current) {
            reporter.report(complaint(named, statement.site()));
          }
        } else if (current) {
          spilled.clear(number);
          overwrittenAt.put(named.variable(), named.span());
        }
      }
    }
  }

  private Diagnostic complaint(Place.Named target, Site site) {
    Variable variable = target.variable();
    Span write = overwrittenAt.get(variable);
    String reason =
        write != null
            ? "it has changed since it was spilled"
            : "it is not spilled on every path to here";
    String message = "`%s` cannot be unspilled: %s".formatted(variable, reason);
    Diagnostic diagnostic =
        site.diagnostic(Code.NOT_SPILLED, target.span(), message)
            .cure("write `#spill(%s);` after its last change".formatted(variable));
    return write != null ? diagnostic.label(write, "changed here") : diagnostic;
  }
}
